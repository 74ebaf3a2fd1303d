package agent_test

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("A clock that was a month ahead and is put right", func() {
	const month = 30 * 24 * time.Hour

	It("does not put off the token's renewal", func(ctx context.Context) {
		n := nodeRunning(ctx)
		n.Advance(month)
		Expect(n.pass(ctx)).To(Succeed())
		n.Advance(-month)
		Expect(n.pass(ctx)).To(Succeed())
		token := n.read("token")

		n.Advance(6 * time.Hour)
		Expect(n.pass(ctx)).To(Succeed())
		Expect(n.read("token")).NotTo(Equal(token))
		Expect(n.Started()).To(HaveLen(1))
	})

	It("does not put off the next attempt at an upgrade", func(ctx context.Context) {
		n := nodeRunning(ctx)
		n.Advance(month)
		want(ctx, "missed")
		Expect(n.pass(ctx)).To(complain("next attempt at"))

		publish(ctx, "missed")
		n.Advance(-month)
		Expect(n.pass(ctx)).To(Succeed())
		Expect(n.Running()).To(Equal("missed"))
	})

	It("does not put off the report of a taint that stays", func(ctx context.Context) {
		publish(ctx, "first")
		n := join(ctx, server)
		n.Advance(month)
		n.install(ctx)
		Eventually(n.pass).WithContext(ctx).Should(Succeed())
		n.Advance(-month)
		Expect(n.pass(ctx)).To(Succeed())

		n.Advance(5 * time.Minute)
		Expect(n.pass(ctx)).To(complain("has not removed the Node's taint"))
	})
})
