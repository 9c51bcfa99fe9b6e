package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"path/filepath"

	"jiwon/internal/front/client"
)

// devFile is <data>/dev.json, which exists while a local stack is ready.
type devFile struct {
	URL         string `json:"url"`
	APIKey      string `json:"api_key"`
	CompanyID   string `json:"company_id"`
	AWSEndpoint string `json:"aws_endpoint"`
	Table       string `json:"table"`
	Bucket      string `json:"bucket"`
	SignInURL   string `json:"sign_in_url"`
	ReviewerURL string `json:"reviewer_sign_in_url,omitempty"`
}

func readJSON(path string, value any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, value)
}

func (s *session) devFile() (dev devFile, err error) {
	err = readJSON(filepath.Join(s.Data, "dev.json"), &dev)
	if errors.Is(err, fs.ErrNotExist) {
		return dev, s.notRunning()
	}
	return dev, err
}

func (s *session) notRunning() error {
	return fmt.Errorf("no local stack runs from %[1]s; start one with jiwon dev --data %[1]s", s.Data)
}

// explain words a failure to reach the stack for the person who ran the command.
func (s *session) explain(err error) error {
	failed, ok := errors.AsType[*net.OpError](err)
	if !ok || failed.Op != "dial" {
		return err
	}
	cause := fmt.Errorf("nothing answers at %s; check the address, and that the stack is running", failed.Addr)
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		cause = fmt.Errorf("the host %s was not found; check the address and your connection", lookup.Name)
	} else if s.Data != "" {
		cause = s.notRunning()
	}
	if running, ok := errors.AsType[unfollowed](err); ok {
		return unfollowed{running.path, cause}
	}
	return cause
}

var errNoStack = errors.New("set JIWON_URL and JIWON_API_KEY, or give --data DIR for a local stack")

func (s *session) client() (client.Client, error) {
	if s.Data != "" {
		dev, err := s.devFile()
		return client.Client{URL: dev.URL, Key: dev.APIKey, Retries: retries}, err
	}
	c := client.Client{URL: os.Getenv("JIWON_URL"), Key: os.Getenv("JIWON_API_KEY"), Retries: retries}
	if c.URL == "" || c.Key == "" {
		return c, errNoStack
	}
	if u, err := url.Parse(c.URL); err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
		return c, fmt.Errorf("JIWON_URL must start with https:// or http://, and is %s", c.URL)
	}
	return c, nil
}

// retries waits out some 8 seconds of throttling.
const retries = 5
