package kernel

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"strconv"
	"time"

	"assay/kernel/zmtp"
)

// A connection is the file in which Jupyter tells a kernel where to listen.
type connection struct {
	Transport       string `json:"transport"`
	IP              string `json:"ip"`
	ShellPort       int    `json:"shell_port"`
	ControlPort     int    `json:"control_port"`
	StdinPort       int    `json:"stdin_port"`
	HeartbeatPort   int    `json:"hb_port"`
	IOPubPort       int    `json:"iopub_port"`
	Key             string `json:"key"`
	SignatureScheme string `json:"signature_scheme"`
}

func readConnection(path string) (connection, error) {
	c := connection{Transport: "tcp", SignatureScheme: "hmac-sha256"}
	data, err := os.ReadFile(path)
	if err != nil {
		return c, fmt.Errorf("cannot read the connection file: %w", err)
	}
	if err := json.Unmarshal(data, &c); err != nil {
		return c, fmt.Errorf("%s is not a Jupyter connection file: %w", path, err)
	}
	switch {
	case c.IP == "" || min(c.ShellPort, c.ControlPort, c.StdinPort, c.HeartbeatPort, c.IOPubPort) <= 0:
		return c, fmt.Errorf("%s is not a Jupyter connection file: it needs an ip and five ports", path)
	case c.Transport != "tcp" && c.Transport != "ipc":
		return c, fmt.Errorf("%s: transport is %q; want tcp or ipc", path, c.Transport)
	case c.Key != "" && c.SignatureScheme != "hmac-sha256":
		return c, fmt.Errorf("%s: signature_scheme is %q; want hmac-sha256", path, c.SignatureScheme)
	}
	return c, nil
}

func (c connection) endpoint(port int, patience time.Duration) zmtp.Endpoint {
	if c.Transport == "ipc" {
		return zmtp.Endpoint{Network: "unix", Address: c.IP + "-" + strconv.Itoa(port), Patience: patience}
	}
	host := c.IP
	if host == "*" { // ZeroMQ's word for every interface
		host = ""
	}
	return zmtp.Endpoint{Network: "tcp", Address: net.JoinHostPort(host, strconv.Itoa(port)), Patience: patience}
}

// sockets are a kernel's five channels.
type sockets struct {
	shell, control, stdin, heartbeat *zmtp.Router
	iopub                            *zmtp.Publisher
}

func (c connection) listen(patience time.Duration) (*sockets, error) {
	var s sockets
	var err error
	router := func(port int) (r *zmtp.Router) {
		if err == nil {
			r, err = zmtp.ListenRouter(c.endpoint(port, patience))
		}
		return r
	}
	s.iopub, err = zmtp.ListenPublisher(c.endpoint(c.IOPubPort, patience))
	s.shell, s.control, s.stdin, s.heartbeat = router(c.ShellPort), router(c.ControlPort), router(c.StdinPort), router(c.HeartbeatPort)
	if err != nil {
		s.close(time.Now())
		return nil, fmt.Errorf("cannot open the kernel's sockets: %w", err)
	}
	return &s, nil
}

// close delivers queued messages until the deadline. Replies go first, so that
// a stalled subscriber cannot use up their time.
func (s *sockets) close(deadline time.Time) {
	for _, router := range []*zmtp.Router{s.control, s.shell, s.stdin, s.heartbeat} {
		if router != nil {
			router.Close(deadline)
		}
	}
	if s.iopub != nil {
		s.iopub.Close(deadline)
	}
}
