package kernel

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
)

// Within any 3 s of a cell, jupyter_server passes on 3,000 messages and 3 MB of
// stream text, and discards the rest. These keep a cell below both limits.
// The text is cut well before that, because a megabyte stalls JupyterLab for seconds.
const (
	flushDelay  = 50 * time.Millisecond // text and updates are collected for this long
	streamLimit = 256 << 10             // bytes of text shown from the start of a cell
	streamTail  = 4 << 10               // and from its end

	messageInterval = time.Second / 600
	messageBurst    = 1000
)

// A cellOutput publishes what one cell shows, in order.
type cellOutput struct {
	interrupted <-chan struct{}
	count       int
	publish     func(kind string, content object)

	mutex    sync.Mutex
	finished bool
	result   Display
	paidTo   time.Time // when the messages so far would have left, at one each messageInterval

	stream  string // the name of the stream that pending belongs to
	pending []byte
	updates []Display   // the latest for each ID, not yet sent
	timer   *time.Timer // flushes pending and updates; nil if there are none
	written int         // bytes of text, whether shown or not
	tail    []byte      // the end of the text past streamLimit
}

func newCellOutput(ctx context.Context, count int, publish func(string, object)) *cellOutput {
	return &cellOutput{interrupted: ctx.Done(), count: count, publish: publish}
}

func (o *cellOutput) Stream(name, text string) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	room := streamLimit - o.written
	o.written += len(text)
	if len(text) <= room {
		o.collect(name, text)
		return
	}
	if room >= 0 {
		for room > 0 && !utf8.RuneStart(text[room]) {
			room--
		}
		o.collect(name, text[:room])
		o.collect("stderr", fmt.Sprintf("\n[This cell has printed %d KiB. Only the end of what follows will be shown.]\n", streamLimit>>10))
		text = text[room:]
	}
	o.tail = append(o.tail, text[max(0, len(text)-streamTail-1):]...)
	o.tail = o.tail[max(0, len(o.tail)-streamTail-1):]
}

func (o *cellOutput) Display(display Display) { o.show("display_data", display) }

func (o *cellOutput) Update(display Display) {
	if display.ID == "" {
		return
	}
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.updates = append(slices.DeleteFunc(o.updates, func(older Display) bool { return older.ID == display.ID }), display)
	o.flushSoon()
}

func (o *cellOutput) Result(display Display) { o.show("execute_result", display) }

func (d Display) content() object {
	content := object{"data": orEmpty(d.Data), "metadata": orEmpty(d.Metadata)}
	if d.ID != "" {
		content["transient"] = object{"display_id": d.ID}
	}
	return content
}

func (o *cellOutput) show(kind string, display Display) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	content := display.content()
	if kind == "execute_result" {
		content["execution_count"] = o.count
		o.result = display
	}
	o.flush()
	o.send(kind, content)
}

// finish publishes the remaining text and returns the cell's value. Later output is discarded.
func (o *cellOutput) finish() Display {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	tail := string(o.tail)
	if len(tail) > streamTail { // its start is lost, so begin at a whole line if there is one
		if _, lines, _ := strings.Cut(tail, "\n"); lines != "" {
			tail = lines
		}
		tail = strings.ToValidUTF8(tail, "")
		o.collect("stderr", fmt.Sprintf("[%d bytes left out]\n", o.written-streamLimit-len(tail)))
	}
	o.collect("stdout", tail)
	o.flush()
	o.finished = true
	return o.result
}

func (o *cellOutput) collect(name, text string) {
	if text == "" {
		return
	}
	if name != o.stream {
		o.flush()
		o.stream = name
	}
	o.pending = append(o.pending, text...)
	o.flushSoon()
}

func (o *cellOutput) flushSoon() {
	if o.timer == nil {
		o.timer = time.AfterFunc(flushDelay, func() {
			o.mutex.Lock()
			defer o.mutex.Unlock()
			o.flush()
		})
	}
}

func (o *cellOutput) flush() {
	if o.timer == nil {
		return
	}
	o.timer.Stop()
	for _, display := range o.updates {
		o.send("update_display_data", display.content())
	}
	if len(o.pending) > 0 {
		o.send("stream", object{"name": o.stream, "text": string(o.pending)})
	}
	o.timer, o.updates, o.pending = nil, nil, o.pending[:0]
}

// send publishes a message, first slowing down a cell that has used up its burst.
func (o *cellOutput) send(kind string, content object) {
	if o.finished {
		return
	}
	now := time.Now()
	if o.paidTo.Before(now) {
		o.paidTo = now
	}
	o.paidTo = o.paidTo.Add(messageInterval)
	if wait := o.paidTo.Sub(now) - messageBurst*messageInterval; wait > 0 {
		select {
		case <-time.After(wait):
		case <-o.interrupted:
		}
	}
	o.publish(kind, content)
}
