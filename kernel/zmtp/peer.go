package zmtp

import (
	"bufio"
	"net"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
)

const (
	queueLength = 256      // messages that may wait for one peer before senders do
	writeSize   = 64 << 10 // bytes that a peer must take within its patience
)

// A peer is one connection.
type peer struct {
	connection net.Conn
	protocol   *zmq4.Conn // set after the handshake, and used by the reader alone
	patience   time.Duration
	queue      chan []byte   // whole encoded messages; nil asks the writer to finish
	dropped    chan struct{} // closed by drop
	drop       func()        // disconnects; may be called repeatedly

	mutex  sync.Mutex // held from looking at topics until the message is queued
	topics []string
}

func newPeer(connection net.Conn, patience time.Duration) *peer {
	p := &peer{
		connection: connection,
		patience:   patience,
		queue:      make(chan []byte, queueLength),
		dropped:    make(chan struct{}),
	}
	p.drop = sync.OnceFunc(func() {
		close(p.dropped)
		connection.Close()
	})
	go p.writeQueue()
	return p
}

// receive returns the next message, or false when the connection has ended.
func (p *peer) receive() ([][]byte, bool) {
	for {
		message, err := p.protocol.RecvMsg()
		if err != nil {
			return nil, false
		}
		if message.Type != zmq4.CmdMsg {
			return message.Frames, true
		}
	}
}

// send queues encoded bytes, and waits while the queue is full.
func (p *peer) send(encoded []byte) {
	select {
	case p.queue <- encoded:
	case <-p.dropped:
	}
}

// drain disconnects once the queue is written, or at the deadline.
func (p *peer) drain(deadline time.Time) {
	defer time.AfterFunc(time.Until(deadline), p.drop).Stop()
	p.send(nil)
	<-p.dropped
}

// writeQueue writes messages in order, joining those that are ready into one system call.
func (p *peer) writeQueue() {
	defer p.drop()
	writer := bufio.NewWriter(p)
	for {
		select {
		case encoded := <-p.queue:
			_, err := writer.Write(encoded)
			if encoded == nil || len(p.queue) == 0 {
				err = writer.Flush()
			}
			if encoded == nil || err != nil {
				return
			}
		case <-p.dropped:
			return
		}
	}
}

// Write writes to the connection, renewing the deadline while the peer makes progress.
func (p *peer) Write(data []byte) (int, error) {
	written := 0
	for written < len(data) {
		_ = p.connection.SetWriteDeadline(time.Now().Add(p.patience)) // a dead connection fails the write too
		count, err := p.connection.Write(data[written:min(len(data), written+writeSize)])
		written += count
		if err != nil {
			return written, err
		}
	}
	return written, nil
}
