package kernel

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

const (
	testKey = "secret"
	longest = time.Minute // for anything that should happen at once
)

// A fake is an evaluator whose cells are commands.
type fake struct{ release chan struct{} }

func text(s string) Display {
	encoded, _ := json.Marshal(s)
	return Display{Data: map[string]json.RawMessage{"text/plain": encoded}}
}

func (fake) Describe() Description {
	return Description{Implementation: "fake", Language: Language{Name: "commands"}}
}

func (f fake) Execute(ctx context.Context, cell Cell, output Output) *Failure {
	var command string
	var count, size int
	_, _ = fmt.Sscan(cell.Code, &command, &count, &size) // the numbers are optional
	switch command {
	case "fail":
		return &Failure{Name: "Failed", Message: "as asked"}
	case "panic":
		output.Stream("stdout", "before")
		panic("as asked")
	case "wait":
		output.Stream("stdout", "waiting")
		select {
		case <-f.release:
		case <-ctx.Done():
			return &Failure{Name: "Interrupted"}
		}
	case "hang":
		output.Stream("stdout", "hanging")
		<-f.release
	case "lines":
		for line := range count {
			output.Stream("stdout", fmt.Sprintf("%d é\n", line))
		}
	case "displays":
		for index := range count {
			output.Display(text(fmt.Sprint(index, " ", strings.Repeat("x", size))))
		}
	case "parallel":
		var workers sync.WaitGroup
		for worker := range count {
			workers.Go(func() {
				for index := range size {
					output.Display(text(fmt.Sprint(worker, index)))
				}
			})
		}
		workers.Wait()
	case "mixed":
		progress := text("half")
		progress.ID = "progress"
		output.Stream("stdout", "a")
		output.Stream("stdout", "b")
		output.Stream("stderr", "c")
		output.Display(progress)
		output.Update(progress)
		output.Display(Display{Data: map[string]json.RawMessage{"text/plain": []byte("{")}})
		output.Stream("stdout", "d")
	default:
		output.Result(text(cell.Code[:min(len(cell.Code), 100)]))
	}
	return nil
}

// Complete offers the text before the cursor in place of the last word.
func (fake) Complete(code string, offset int) Completion {
	if code == "panic" {
		panic(code)
	}
	return Completion{Matches: []Match{{Text: code[:offset]}}, Start: strings.LastIndex(code[:offset], " ") + 1, End: offset}
}

func (fake) Inspect(code string, offset int) (Display, bool) {
	if code == "panic" {
		panic(code)
	}
	return Display{}, false
}

func (fake) IsComplete(code string) (Completeness, string) {
	if code == "panic" {
		panic(code)
	}
	return Incomplete, "  "
}

// A fixture is a running kernel and one client of it.
type fixture struct {
	*testing.T
	*sockets
	fake
	stopped                       chan struct{}
	toShell, toControl, fromIOPub *link
}

func start(t *testing.T) *fixture {
	return startOn(t, connection{Transport: "tcp", IP: "127.0.0.1"}, longest)
}

func startOn(t *testing.T, c connection, patience time.Duration) *fixture {
	sockets, err := c.listen(patience)
	if err != nil {
		t.Fatal(err)
	}
	f := &fixture{T: t, sockets: sockets, fake: fake{make(chan struct{})}, stopped: make(chan struct{})}
	go func() {
		defer close(f.stopped)
		newKernel(sockets, testKey, f.fake, io.Discard).serve(t.Context())
	}()
	t.Cleanup(func() { <-f.stopped })
	f.toShell, f.toControl = f.connect(f.shell.Addr(), zmq4.Dealer, ""), f.connect(f.control.Addr(), zmq4.Dealer, "")
	f.fromIOPub = f.subscribe()
	return f
}

func (f *fixture) dial(address net.Addr) net.Conn {
	f.Helper()
	connection, err := net.Dial(address.Network(), address.String())
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { connection.Close() })
	_ = connection.SetDeadline(time.Now().Add(longest))
	return connection
}

// A link is a client's connection to one socket.
type link struct {
	*testing.T
	raw  net.Conn
	conn *zmq4.Conn
}

func (f *fixture) connect(address net.Addr, kind zmq4.SocketType, identity string) *link {
	f.Helper()
	raw := f.dial(address)
	conn, err := zmq4.Open(raw, null.Security(), kind, zmq4.SocketIdentity(identity), false, nil)
	if err != nil {
		f.Fatal(err)
	}
	return &link{f.T, raw, conn}
}

func (f *fixture) subscribe() *link {
	f.Helper()
	l := f.connect(f.iopub.Addr(), zmq4.Sub, "")
	l.sendFrames([]byte{1})
	if welcome := l.receive(); welcome.kind != "iopub_welcome" || welcome.parent != "" || welcome.content["subscription"] != "" {
		f.Fatalf("got %+v, want a welcome", welcome)
	}
	return l
}

func (l *link) sendFrames(frames ...[]byte) {
	l.Helper()
	if err := l.conn.SendMsg(zmq4.NewMsgFrom(frames...)); err != nil {
		l.Fatal(err)
	}
}

func signature(key string, parts [][]byte) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write(slices.Concat(parts...))
	return []byte(hex.EncodeToString(mac.Sum(nil)))
}

// sendSigned sends a message and returns its ID.
func (l *link) sendSigned(key, kind string, content object) string {
	l.Helper()
	id := rand.Text()
	head, _ := json.Marshal(object{"msg_id": id, "msg_type": kind})
	body, _ := json.Marshal(content)
	parts := [][]byte{head, []byte("{}"), []byte("{}"), body}
	l.sendFrames(append([][]byte{[]byte("<IDS|MSG>"), signature(key, parts)}, parts...)...)
	return id
}

func (l *link) send(kind string, content object) string {
	l.Helper()
	return l.sendSigned(testKey, kind, content)
}

func (l *link) execute(code string) string { return l.send("execute_request", object{"code": code}) }

// ask sends a request and returns the content of its reply.
func (l *link) ask(kind string, content object) object {
	l.Helper()
	return l.reply(l.send(kind, content))
}

func (l *link) reply(id string) object {
	l.Helper()
	reply := l.receive()
	if reply.parent != id {
		l.Fatalf("got %+v, want the reply to %s", reply, id)
	}
	return reply.content
}

type received struct {
	kind, parent string
	content      object
}

func (r received) text() string { return r.content["data"].(map[string]any)["text/plain"].(string) }

func (l *link) receive() received {
	l.Helper()
	message, err := l.conn.RecvMsg()
	if err != nil {
		l.Fatal(err)
	}
	frames := message.Frames[len(message.Frames)-5:]
	if string(frames[0]) != string(signature(testKey, frames[1:])) {
		l.Fatalf("wrong signature on %s", frames[1])
	}
	var own, parent header
	var content object
	if json.Unmarshal(frames[1], &own) != nil || json.Unmarshal(frames[2], &parent) != nil || json.Unmarshal(frames[4], &content) != nil {
		l.Fatalf("not JSON: %s", frames)
	}
	return received{own.Type, parent.ID, content}
}

// until returns the next published message of a kind.
func (l *link) until(kind string) received {
	l.Helper()
	for {
		if message := l.receive(); message.kind == kind {
			return message
		}
	}
}

// outputs returns what is published between a request's busy and idle, without execute_input.
func (l *link) outputs(id string) []received {
	l.Helper()
	var messages []received
	for len(messages) == 0 || messages[len(messages)-1].content["execution_state"] != "idle" {
		if message := l.receive(); message.parent == id && message.kind != "execute_input" {
			messages = append(messages, message)
		}
	}
	if messages[0].content["execution_state"] != "busy" {
		l.Fatalf("got %+v first, want busy", messages[0])
	}
	return messages[1 : len(messages)-1]
}

// works fails unless a new client can run a cell.
func (f *fixture) works() {
	f.Helper()
	shell, iopub := f.connect(f.shell.Addr(), zmq4.Dealer, ""), f.subscribe()
	id := shell.execute("alive")
	if outputs := iopub.outputs(id); shell.reply(id)["status"] != "ok" || len(outputs) != 1 || outputs[0].text() != "alive" {
		f.Fatalf("got %+v", outputs)
	}
}

// equalJSON compares got with a JSON text whose keys are sorted.
func equalJSON(t *testing.T, got any, want string) {
	t.Helper()
	if encoded, _ := json.Marshal(got); string(encoded) != want {
		t.Errorf("got  %s\nwant %s", encoded, want)
	}
}
