package sandbox

import (
	"crypto"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"net"
	"os"
	"path/filepath"
	"time"

	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

// authority signs the certificates of one API server. Its keys are elliptic, which costs next to no CPU.
type authority struct {
	key         crypto.Signer
	certificate *x509.Certificate
	pem, keyPEM []byte
}

type keyPair struct{ certificate, key []byte }

func newKey() (crypto.Signer, []byte, error) {
	encoded, err := keyutil.MakeEllipticPrivateKeyPEM()
	if err != nil {
		return nil, nil, err
	}
	key, err := keyutil.ParsePrivateKeyPEM(encoded)
	if err != nil {
		return nil, nil, err
	}
	return key.(crypto.Signer), encoded, nil
}

func newAuthority() (*authority, error) {
	key, encodedKey, err := newKey()
	if err != nil {
		return nil, err
	}
	certificate, err := cert.NewSelfSignedCACert(cert.Config{CommonName: "sandbox"}, key)
	if err != nil {
		return nil, err
	}
	encoded, err := cert.EncodeCertificates(certificate)
	return &authority{key: key, certificate: certificate, pem: encoded, keyPEM: encodedKey}, err
}

// issue returns a certificate that serves on loopback and authenticates as the given user.
func (a *authority) issue(name string, groups ...string) (keyPair, error) {
	key, encodedKey, err := newKey()
	if err != nil {
		return keyPair{}, err
	}
	raw, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{
		Subject:     pkix.Name{CommonName: name, Organization: groups},
		DNSNames:    []string{"localhost"},
		IPAddresses: []net.IP{net.ParseIP(loopback)},
		NotBefore:   time.Now().Add(-time.Hour),
		NotAfter:    a.certificate.NotAfter,
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	}, a.certificate, key.Public(), a.key)
	if err != nil {
		return keyPair{}, err
	}
	certificate, err := cert.EncodeCertificates(&x509.Certificate{Raw: raw})
	return keyPair{certificate: certificate, key: encodedKey}, err
}

// writeServingCertificate writes ca.crt, ca.key, tls.crt and tls.key to dir.
func (a *authority) writeServingCertificate(dir string) error {
	pair, err := a.issue("sandbox-server")
	if err != nil {
		return err
	}
	for name, content := range map[string][]byte{"ca.crt": a.pem, "ca.key": a.keyPEM, "tls.crt": pair.certificate, "tls.key": pair.key} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			return err
		}
	}
	return nil
}
