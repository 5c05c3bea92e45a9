package zmtp

import (
	"crypto/rand"
	"sync"

	"github.com/go-zeromq/zmq4"
)

// An Identity names a client. It outlasts a connection if the client chose it.
type Identity string

// A Router receives messages from many clients and answers each by its identity.
type Router struct {
	*listener
	routes sync.Map // Identity -> the newest *peer that claimed it
}

// ListenRouter binds a ROUTER socket. Clients wait until Serve is called.
func ListenRouter(endpoint Endpoint) (*Router, error) {
	listener, err := listen(endpoint)
	if err != nil {
		return nil, err
	}
	return &Router{listener: listener}, nil
}

// Serve calls receive for each message until the router is closed: in order
// for one connection, and concurrently for several.
func (r *Router) Serve(receive func(from Identity, frames [][]byte)) {
	r.accept(zmq4.Router, func(p *peer) {
		identity := Identity(p.protocol.Peer.Meta["Identity"])
		if identity == "" {
			identity = Identity(rand.Text())
		}
		r.routes.Store(identity, p)
		defer r.routes.CompareAndDelete(identity, p)
		for frames, ok := p.receive(); ok; frames, ok = p.receive() {
			receive(identity, frames)
		}
	})
}

// Send queues a message for a client, or discards it if the client has left.
func (r *Router) Send(to Identity, frames [][]byte) {
	if route, found := r.routes.Load(to); found {
		route.(*peer).send(encode(frames))
	}
}
