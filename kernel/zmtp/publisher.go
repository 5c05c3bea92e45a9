package zmtp

import (
	"slices"
	"strings"

	"github.com/go-zeromq/zmq4"
)

// The first byte of a subscriber's message; the topic follows.
const (
	unsubscribe = 0
	subscribe   = 1
)

// Subscriptions past these limits are ignored.
const (
	maxTopics      = 64
	maxTopicLength = 1024
)

// A Publisher sends each message to all who subscribed to a prefix of its first frame.
type Publisher struct{ *listener }

// ListenPublisher binds an XPUB socket. Subscribers wait until Serve is called.
func ListenPublisher(endpoint Endpoint) (*Publisher, error) {
	listener, err := listen(endpoint)
	if err != nil {
		return nil, err
	}
	return &Publisher{listener}, nil
}

// Serve takes subscriptions until the publisher is closed. It answers each with
// the message that greet returns; a subscriber that has seen it misses nothing later.
func (p *Publisher) Serve(greet func(topic string) [][]byte) {
	p.accept(zmq4.XPub, func(subscriber *peer) {
		for frames, ok := subscriber.receive(); ok; frames, ok = subscriber.receive() {
			if len(frames) == 1 && len(frames[0]) > 0 && len(frames[0]) <= maxTopicLength {
				subscriber.changeTopics(frames[0][0], string(frames[0][1:]), greet)
			}
		}
	})
}

func (p *peer) changeTopics(change byte, topic string, greet func(topic string) [][]byte) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	switch {
	case change == subscribe && len(p.topics) < maxTopics:
		p.topics = append(p.topics, topic)
		p.send(encode(greet(topic)))
	case change == unsubscribe:
		p.topics = slices.DeleteFunc(p.topics, func(other string) bool { return other == topic })
	}
}

// Publish queues a message for every subscriber. It waits for one whose queue
// is full until that one reads again or exhausts the endpoint's patience.
func (p *Publisher) Publish(frames [][]byte) {
	encoded, topic := encode(frames), string(frames[0])
	for _, subscriber := range p.connected() {
		subscriber.mutex.Lock()
		if slices.ContainsFunc(subscriber.topics, func(prefix string) bool { return strings.HasPrefix(topic, prefix) }) {
			subscriber.send(encoded)
		}
		subscriber.mutex.Unlock()
	}
}
