// Package sandbox runs a seed and shoots on loopback. They consist of the real etcd, kube-apiserver, garbage collector
// and gardener-resource-manager, and gardenlet's own components drive them. With [NodeOptions], pods are scheduled and a
// stand-in [Kubelet] reports their status. This example leaves out the error handling:
//
//	sb, _ := sandbox.New(os.Stderr)
//	defer sb.Close()
//
//	seed, _ := sb.StartSeed(ctx, sandbox.SeedOptions{})
//	extension, _ := seed.StartExtension(ctx, sandbox.ExtensionOptions{})
//
//	fixture := seed.NewFixture("dev", "1.36.3")
//	shoot, _ := sb.StartShoot(ctx, sandbox.ShootOptions{Version: "1.36"})
//	_ = shoot.Attach(ctx, seed, fixture.Namespace)
//
//	fixture.Infrastructure.Zoned = false
//	_ = fixture.Reconcile(ctx)
//	_ = seed.WaitApplied(ctx, fixture.Namespace)
//	_ = shoot.Client.List(ctx, daemonSets)
//
// A context bounds only the call that it is given to. Processes run until they are stopped or the sandbox is closed.
// Every wait ends after five minutes at the latest, with an error that says what was missing.
//
// [Sandbox.StartAPIServer] gives a bare API server, [APIServer.StartProxy] counts and disturbs a process's
// requests, [Sandbox.Tool] builds a pinned tool, and [Sandbox.Build] with [Sandbox.Start] runs any of the
// project's programs.
package sandbox
