// Command standin takes the place of the cloud-node-manager, which would call Azure. Like the real one it insists on
// its flags and on its Node's name, reports to the service manager by itself, and logs to stderr alone.
//
// A test makes releases of it by appending "\nrelease <name>" to the executable. The release "crashing" ends shortly
// after its start, and "unstartable" before it reports.
package main

import (
	"bytes"
	"cmp"
	"flag"
	"log"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/windows/svc"
)

func main() {
	asService := flag.Bool("windows-service", false, "")
	node := flag.String("node-name", "", "")
	kubeconfig := flag.String("kubeconfig", "", "")
	flag.Bool("wait-routes", false, "")
	flag.Parse()

	release := readRelease()
	if _, err := os.Stat(*kubeconfig); err != nil || !*asService || release == "unstartable" {
		log.Fatalf("release %s cannot start (%v)", release, err)
	}
	// For any other Node the real one turns to Azure's API, for which it has no credentials.
	computer, _ := os.Hostname()
	if own := strings.ToLower(cmp.Or(os.Getenv("NODE_NAME"), computer)); own != *node {
		log.Fatalf("release %s runs on %s, not on %s", release, own, *node)
	}
	log.Printf("release %s serves node %s", release, *node)
	if err := svc.Run("cloud-node-manager", handler{crashes: release == "crashing"}); err != nil {
		log.Fatal(err)
	}
}

func readRelease() string {
	path, err := os.Executable()
	if err != nil {
		log.Fatal(err)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		log.Fatal(err)
	}
	return string(content[bytes.LastIndexByte(content, ' ')+1:])
}

type handler struct{ crashes bool }

func (h handler) Execute(_ []string, requests <-chan svc.ChangeRequest, status chan<- svc.Status) (bool, uint32) {
	status <- svc.Status{State: svc.Running, Accepts: svc.AcceptStop | svc.AcceptShutdown}
	if h.crashes {
		time.AfterFunc(500*time.Millisecond, func() { log.Fatal("release crashing gives up") })
	}
	for request := range requests {
		if request.Cmd == svc.Stop || request.Cmd == svc.Shutdown {
			break
		}
	}
	log.Print("stopping as asked")
	return false, 0
}
