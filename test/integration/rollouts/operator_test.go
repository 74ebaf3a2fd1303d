package rollouts_test

import (
	"encoding/json"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	. "github.com/onsi/gomega"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	configv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/config/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/status"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// files are the operator's configuration and image overwrite.
type files struct {
	configv1alpha1.ControllerConfiguration
	// offers holds the entries of the overwrite, by slot.
	offers map[string]offer
}

type offer struct {
	Name          string `json:"name"`
	Repository    string `json:"repository"`
	Tag           string `json:"tag"`
	TargetVersion string `json:"targetVersion"`
}

// operator runs the extension on one seed, and replaces it whenever the files change.
type operator struct {
	seed    *sandbox.Seed
	proxy   *sandbox.Proxy
	options sandbox.ExtensionOptions

	// mu guards the rest.
	mu        sync.Mutex
	restarted *sync.Cond
	files     files
	extension *sandbox.Extension
	// telling counts the stories that have not ended, and waiting those of them that wait for a restart.
	telling, waiting int
}

func newOperator(mode string, options sandbox.SeedOptions) *operator {
	o := &operator{seed: Must(sb.StartSeed(ctx, options))}
	o.restarted, o.proxy = sync.NewCond(&o.mu), Must(o.seed.StartProxy())
	o.options.Kubeconfig = Must(o.proxy.As(o.installPermissions(mode))).Kubeconfig
	o.options.Args = []string{"--controlplane-max-concurrent-reconciles=20"}
	if mode == "AddOn" {
		o.options.Args = []string{"--disable-controllers=controlplane"}
	}
	o.files.offers = map[string]offer{}
	o.files.TypeMeta = metav1.TypeMeta{APIVersion: configv1alpha1.APIVersion, Kind: configv1alpha1.KindControllerConfiguration}
	o.files.Rollout = &configv1alpha1.Rollout{Deadline: &metav1.Duration{Duration: deadline}, Soak: &metav1.Duration{Duration: soak}}
	return o
}

// installPermissions creates the chart's ServiceAccount with its roles, as they are without any configuration.
func (o *operator) installPermissions(mode string) *sandbox.User {
	chart := filepath.Join(Must(sandbox.Root()), "charts", sandbox.ExtensionProgram)
	helm := exec.CommandContext(ctx, Must(sb.Tool(ctx, sandbox.Helm)), "template", chart, "--namespace", sandbox.ExtensionNamespace, "--set", "mode="+mode)
	for _, object := range Must(sandbox.Decode(Must(helm.Output()))) {
		if kind := object.GetObjectKind().GroupVersionKind().Kind; kind == "ServiceAccount" || strings.Contains(kind, "Role") {
			Expect(o.seed.Client.Create(ctx, object)).To(Succeed())
		}
	}
	return Must(o.seed.ServiceAccountUser(ctx, sandbox.ExtensionNamespace, sandbox.ExtensionProgram))
}

// change edits the files, and returns once the extension runs with them. It waits until every story has a change or has
// ended, so that no story meets a restart that it does not expect.
func (o *operator) change(edit func(*files)) {
	o.mu.Lock()
	defer o.mu.Unlock()
	edit(&o.files)
	if o.waiting++; o.waiting < o.telling {
		o.restarted.Wait()
		return
	}
	o.restartForAll()
}

func (o *operator) leave() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.telling--; o.waiting > 0 && o.waiting == o.telling {
		o.restartForAll()
	}
}

func (o *operator) restartForAll() {
	o.waiting = 0
	defer o.restarted.Broadcast()
	o.launch()
	Expect(o.extension.WaitReady(ctx)).To(Succeed())
}

func (o *operator) launch() {
	if o.extension != nil {
		o.extension.Kill()
	}
	o.options.ConfigFile, o.options.Env = Must(sb.WriteFile("config.json", Must(json.Marshal(o.files.ControllerConfiguration)))), nil
	if len(o.files.offers) > 0 {
		var overwrite struct {
			Images []offer `json:"images"`
		}
		for _, entry := range o.files.offers {
			overwrite.Images = append(overwrite.Images, entry)
		}
		o.options.Env = []string{"IMAGEVECTOR_OVERWRITE=" + Must(sb.WriteFile("overwrite.json", Must(json.Marshal(overwrite))))}
	}
	o.extension = Must(o.seed.LaunchExtension(ctx, o.options))
}

func (o *operator) metrics() (string, error) {
	body, err := sandbox.Get(ctx, http.DefaultClient, "http://"+o.extension.MetricsAddress+"/metrics")
	return string(body), err
}

// status runs ccmctl status, and returns all that it prints.
func (o *operator) status(args ...string) string {
	var printed strings.Builder
	ccmctl.Main(append([]string{"status", "--kubeconfig", o.seed.Kubeconfig}, args...), nil, &printed, &printed)
	return printed.String()
}

// rolloutOf returns the zero value for an image that is trusted, and that nobody waits for.
func (o *operator) rolloutOf(image string) (status.Rollout, error) {
	var seed status.Seed
	err := json.Unmarshal([]byte(o.status("-o", "json")), &seed)
	if i := slices.IndexFunc(seed.Rollouts, func(r status.Rollout) bool { return r.Image == image }); i >= 0 {
		return seed.Rollouts[i], err
	}
	return status.Rollout{}, err
}

// notes returns what the events with a reason say.
func (o *operator) notes(reason string) (notes []string, err error) {
	var events eventsv1.EventList
	err = o.seed.Client.List(ctx, &events, client.MatchingFields{"reason": reason})
	for _, event := range events.Items {
		notes = append(notes, event.Note)
	}
	return notes, err
}

// describe is for the report of a story that has failed.
func (o *operator) describe() string {
	if o.extension == nil {
		return "The extension has not started."
	}
	log := o.extension.Log()
	return o.status() + "\nThe end of the extension's log:\n" + log[max(0, len(log)-4000):]
}
