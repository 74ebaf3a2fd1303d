package agent_test

import (
	"context"
	"crypto/ecdsa"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/keyutil"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/windowsnode"
)

var _ = Describe("The service's token", func() {
	var (
		n     *node
		token string
	)

	BeforeEach(func(ctx context.Context) {
		n = nodeRunning(ctx)
		token = n.read("token")
	})

	It("lasts twelve hours, and is renewed after six without a restart", func(ctx context.Context) {
		claims := claimsOf(token)
		Expect(Must(claims["exp"].(json.Number).Int64()) - Must(claims["iat"].(json.Number).Int64())).To(BeEquivalentTo(12 * 60 * 60))

		n.Advance(5*time.Hour + 50*time.Minute)
		Expect(n.pass(ctx)).To(Succeed())
		Expect(n.read("token")).To(Equal(token))

		n.Advance(10 * time.Minute)
		Expect(n.pass(ctx)).To(Succeed())
		Expect(n.read("token")).NotTo(Equal(token))
		Expect(n.initialize(ctx, n.name)).To(Succeed())
		Expect(n.Started()).To(HaveLen(1))
	})

	DescribeTable("is replaced after a week powered off", func(ctx context.Context, onTheClock time.Duration) {
		n.write("token", backdate(token, time.Minute))
		Expect(n.initialize(ctx, n.name)).To(Succeed(), "backdating alone must not spoil a token")
		n.write("token", backdate(token, 7*24*time.Hour))
		Expect(n.initialize(ctx, n.name)).To(MatchError(apierrors.IsUnauthorized, "IsUnauthorized"))
		Expect(n.Stop(managerService)).To(Succeed())
		n.Advance(onTheClock)

		Expect(n.pass(ctx)).To(Succeed())

		Expect(n.Running()).To(Equal("first"))
		Expect(n.initialize(ctx, n.name)).To(Succeed())
	},
		Entry("with the right time", 7*24*time.Hour),
		Entry("with a clock that stood still", time.Duration(0)),
	)

	It("follows a Node that is registered again", func(ctx context.Context) {
		Expect(server.Client.Delete(ctx, n.object(ctx))).To(Succeed())
		Expect(n.pass(ctx)).To(complain("the kubelet must register first"))
		Expect(n.Running()).To(Equal("first"))

		Must(windowsnode.Join(ctx, server, n.name, corev1.Windows))
		Expect(n.pass(ctx)).To(Succeed())

		Expect(claimsOf(n.read("token"))).To(HaveKeyWithValue("kubernetes.io", HaveKeyWithValue("node", HaveKeyWithValue("uid", string(n.object(ctx).UID)))))
		Eventually(n.initialize).WithArguments(ctx, n.name).Should(Succeed())
		Expect(n.object(ctx).Spec.Taints).NotTo(ContainElement(HaveField("Key", windowsnode.Taint)))
	})

	It("stays, and the remedy is named, while the token Secret is gone", func(ctx context.Context) {
		Expect(server.Client.Delete(ctx, tokenSecret())).To(Succeed())
		Expect(n.Stop(managerService)).To(Succeed())

		Expect(n.pass(ctx)).To(complain("reconcile the shoot"))
		Expect(n.read("token")).To(Equal(token))
		Expect(n.Running()).To(Equal("first"))
	})

	DescribeTable("stays, and holds an upgrade back, while the token Secret is", func(ctx context.Context, spoil func(string) string, complaint string) {
		secret := tokenSecret()
		Expect(get(ctx, server.User, secret)).To(Succeed())
		secret.Data["token"] = []byte(spoil(string(secret.Data["token"])))
		Expect(server.Client.Update(ctx, secret)).To(Succeed())
		DeferCleanup(func(ctx context.Context) error { return server.Client.Delete(ctx, secret) })
		publish(ctx, "second")

		Expect(n.pass(ctx)).To(complain(complaint))

		Expect(n.read("token")).To(Equal(token))
		Expect(n.Started()).To(Equal([]string{"first"}))
		Expect(n.report(ctx).Problem).To(ContainSubstring(complaint))
	},
		Entry("empty", func(string) string { return "" }, "holds no token"),
		Entry("stale", func(token string) string { return backdate(token, 48*time.Hour) }, "rejects the token in Secret kube-system/cloud-node-manager-windows-agent"),
	)
})

var _ = Describe("The token from a server that grants an hour at most", Ordered, func() {
	var n *node

	BeforeAll(func(ctx context.Context) {
		strict := Must(sb.StartAPIServer(ctx, sandbox.ServerOptions{Version: "1.36", Flags: []string{"--service-account-max-token-expiration=1h"}}))
		DeferCleanup(strict.Stop)
		n = nodeStillTainted(ctx, strict)
		Expect(n.initialize(ctx, n.name)).To(Succeed())
	})

	It("is renewed after half of that", func(ctx context.Context) {
		token := n.read("token")
		n.Advance(20 * time.Minute)
		Expect(n.pass(ctx)).To(Succeed())
		Expect(n.read("token")).To(Equal(token))

		n.Advance(10 * time.Minute)
		Expect(n.pass(ctx)).To(Succeed())
		Expect(n.read("token")).NotTo(Equal(token))
	})

	It("is replaced when the server is upgraded, which may change how it must be bound", func(ctx context.Context) {
		token := n.read("token")
		Expect(n.server.Restart(ctx, "--emulated-version=1.37")).To(Succeed())
		Eventually(n.initialize).WithArguments(ctx, n.name).Should(Succeed(), "the old token is still good")

		Eventually(n.pass).WithContext(ctx).Should(Succeed())
		Expect(n.read("token")).NotTo(Equal(token))
	})
})

func claimsOf(token string) (claims map[string]any) {
	GinkgoHelper()
	decoder := json.NewDecoder(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(strings.Split(token, ".")[1])))
	decoder.UseNumber()
	Expect(decoder.Decode(&claims)).To(Succeed())
	return claims
}

// backdate returns the token as the suite's server would have issued it earlier. No real one ends within ten minutes.
func backdate(token string, by time.Duration) string {
	GinkgoHelper()
	claims := claimsOf(token)
	for _, claim := range []string{"iat", "nbf", "exp"} {
		claims[claim] = Must(claims[claim].(json.Number).Int64()) - int64(by.Seconds())
	}
	signed := strings.Split(token, ".")[0] + "." + base64.RawURLEncoding.EncodeToString(Must(json.Marshal(claims)))
	digest := sha256.Sum256([]byte(signed))
	r, s, err := ecdsa.Sign(rand.Reader, Must(keyutil.PrivateKeyFromFile(server.SigningKey)).(*ecdsa.PrivateKey), digest[:])
	Expect(err).NotTo(HaveOccurred())
	return signed + "." + base64.RawURLEncoding.EncodeToString(append(r.FillBytes(make([]byte, 32)), s.FillBytes(make([]byte, 32))...))
}
