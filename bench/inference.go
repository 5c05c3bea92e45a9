package main

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// protocols holds models with a property and no hints. Inference was developed on those in known,
// and those in unseen were written afterwards. A comment "// twin: OLD => NEW" in each gives a bug.
//
//go:embed protocols
var protocols embed.FS

const (
	protocolLimit = 30 * time.Second
	paxosLimit    = 2 * time.Minute
)

func benchInference(ctx context.Context, b *bench) error {
	paths, err := fs.Glob(protocols, "protocols/*/*.ucl")
	if err != nil {
		return err
	}
	for _, path := range paths {
		if err := benchProtocol(ctx, b, path); err != nil {
			return err
		}
	}
	return nil
}

// benchProtocol times a proof, and the refutation of the broken twin. Only the known protocols have a target.
func benchProtocol(ctx context.Context, b *bench, path string) error {
	model, err := protocols.ReadFile(path)
	if err != nil {
		return err
	}
	name := strings.TrimSuffix(strings.TrimPrefix(path, "protocols/"), ".ucl")
	twin := regexp.MustCompile(`// twin: (.*) => (.*)`).FindStringSubmatch(string(model))
	if twin == nil {
		return fmt.Errorf("%s has no twin", name)
	}
	limit := protocolLimit
	if name == "known/paxos" {
		limit = paxosLimit
	}
	right, proving, err := proveText(ctx, b, string(model), limit)
	if err != nil {
		return err
	}
	wrong, refuting, err := proveText(ctx, b, strings.ReplaceAll(string(model), twin[1], twin[2]), protocolLimit)
	if err != nil {
		return err
	}
	if right == "refuted" || wrong == "proved" {
		return fmt.Errorf("%s is %s, and its broken twin %s", name, right, wrong)
	}
	figures := fmt.Sprintf("%s in %.1f s, twin %s in %.1f s", right, proving.Seconds(), wrong, refuting.Seconds())
	if strings.HasPrefix(name, "known/") {
		b.target(name, figures, "under "+limit.String(), right == "proved" && wrong == "refuted")
	} else {
		b.note(name, figures)
	}
	return nil
}

func proveText(ctx context.Context, b *bench, model string, limit time.Duration) (verdict string, took time.Duration, err error) {
	path := filepath.Join(b.scratch, "protocol.ucl")
	if err := os.WriteFile(path, []byte(model), 0o666); err != nil {
		return "", 0, err
	}
	start := time.Now()
	// Any verdict but proved has an exit status of its own, so only a missing verdict is a failure.
	printed, failure := output(ctx, nil, b.assay, "check", path, "--prove", "--json", "--timeout", fmt.Sprint(limit.Seconds()))
	var result struct{ Verdict string }
	if err := json.Unmarshal(printed, &result); err != nil || result.Verdict == "" {
		return "", 0, errors.Join(fmt.Errorf("no verdict in %.200q", printed), failure)
	}
	return result.Verdict, time.Since(start), nil
}
