package kernel

import (
	"context"
	"encoding/json"
)

// A Comm is a channel of the evaluator's own to an object in the front end, such as a widget.
type Comm struct {
	ID      string
	Target  string // the front end's name for what opens it
	Version string // of the target's protocol
}

// A CommOutput is an Output that leads to a front end. Only the kernel's own is.
type CommOutput interface {
	Output
	OpenComm(comm Comm, data json.RawMessage)
	CloseComm(id string)
}

// A CommEvaluator is an Evaluator that opens comms.
type CommEvaluator interface {
	Evaluator
	// Receive handles a message on a comm that it opened, until it is done or ctx ends.
	Receive(ctx context.Context, id string, data json.RawMessage, output Output)
	// Answer serves a comm that the front end opens to ask one thing. It returns the JSON object with which
	// the kernel closes the comm, or nil if it has no such target.
	Answer(ctx context.Context, target string, data json.RawMessage) json.RawMessage
}

// commOutput adds comms to what a request shows.
type commOutput struct {
	*cellOutput
	kernel *kernel
	parent request
}

func (k *kernel) newOutput(ctx context.Context, r request) commOutput {
	return commOutput{newCellOutput(ctx, k.count, func(kind string, content object) { k.publish(r, kind, content) }), k, r}
}

func (o commOutput) OpenComm(comm Comm, data json.RawMessage) {
	content := object{"comm_id": comm.ID, "target_name": comm.Target, "data": data}
	o.kernel.publishWith(o.parent, "comm_open", object{"version": comm.Version}, content)
}

func (o commOutput) CloseComm(id string) { o.closeWith(id, nil) }

func (o commOutput) closeWith(id string, data json.RawMessage) {
	if data == nil {
		data = json.RawMessage("{}")
	}
	o.kernel.publish(o.parent, "comm_close", object{"comm_id": id, "data": data})
}

// handleComm serves comm_open, comm_msg and comm_close from the front end.
func (k *kernel) handleComm(ctx context.Context, r request) (object, error) {
	var content struct {
		ID     string `json:"comm_id"`
		Target string `json:"target_name"`
		Data   json.RawMessage
	}
	if err := json.Unmarshal(r.content, &content); err != nil {
		return nil, err
	}
	output := k.newOutput(ctx, r)
	defer output.finish()
	receiver, receives := k.evaluator.(CommEvaluator)
	switch {
	case r.kind == "comm_open" && receives && !k.evaluatorIsBusy():
		var answer json.RawMessage
		failure := k.callEvaluator(ctx, output, func() *Failure {
			answer = receiver.Answer(ctx, content.Target, content.Data)
			return nil
		})
		if failure != nil { // the call may still be running
			output.CloseComm(content.ID)
		} else {
			output.closeWith(content.ID, answer)
		}
	case r.kind == "comm_open": // the protocol asks to close a comm at once if its target is not known
		output.CloseComm(content.ID)
	case r.kind == "comm_msg" && receives:
		k.callEvaluator(ctx, output, func() *Failure {
			receiver.Receive(ctx, content.ID, content.Data, output)
			return nil
		})
	}
	return nil, nil
}

// commInfo lists no comm. A page that was loaded again would take them up, but it can no longer update the displays
// that follow them, so a slider would come to contradict the verdict below it. A front end that can has them opened anew.
func commInfo(request) (object, error) { return object{"comms": object{}}, nil }
