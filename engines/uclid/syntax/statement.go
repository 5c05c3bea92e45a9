package syntax

func (p *parser) block() *Block {
	defer p.nest()()
	start := p.token
	p.expect("{")
	block := &Block{}
	for p.accept("var") {
		block.Locals = append(block.Locals, p.typedNames()...)
		p.expect(";")
	}
	for !p.accept("}") {
		if p.accept("skip") {
			p.expect(";")
		} else if !p.accept(";") {
			block.Statements = append(block.Statements, p.statement())
		}
	}
	block.Span = p.since(start)
	return block
}

func (p *parser) statement() Statement {
	switch p.token.text {
	case "{":
		return p.block()
	case "if":
		return p.ifStatement()
	case "case":
		return p.caseStatement()
	case "for":
		return p.forStatement()
	case "while":
		return p.whileStatement()
	case "var":
		Fail(p.token, "local variables are declared at the start of their block")
	}
	statement := p.simpleStatement()
	p.expect(";")
	return statement
}

func (p *parser) simpleStatement() Statement {
	start := p.token
	switch {
	case p.accept("assert"), p.accept("assume"):
		condition := p.expression()
		return &Claim{p.since(start), start.text == "assume", condition}
	case p.accept("havoc"):
		target := p.unary()
		return &Havoc{p.since(start), target}
	case p.accept("next"):
		p.expect("(")
		instance := p.name()
		p.expect(")")
		return &Step{p.since(start), instance}
	case p.accept("call"):
		return p.call(start)
	case start.kind != wordToken || isReserved(start.text):
		p.unexpected("a statement or '}'")
	case p.peek().text == ";":
		return &MacroUse{start.Span, p.name()}
	}
	targets := separated(p, p.unary)
	p.expect("=")
	values := separated(p, p.expression)
	return &Assignment{p.since(start), targets, values}
}

func (p *parser) call(start token) Statement {
	var targets []Expression
	if p.at("(") {
		targets = enclosed(p, "(", ")", p.unary)
		p.expect("=")
	}
	application, ok := p.unary().(*Application)
	if !ok {
		p.unexpected("the procedure's arguments, as in call (x) = p(a);")
	}
	return &Call{p.since(start), targets, application.Function, application.Arguments}
}

func (p *parser) ifStatement() Statement {
	start := p.token
	var arms []Arm
	for p.accept("if") {
		var guard Expression
		if p.at("(") && p.peek().text == "*" {
			p.advance()
			p.advance()
			p.expect(")")
		} else {
			guard = p.expression()
		}
		arms = append(arms, Arm{guard, p.block()})
		if !p.accept("else") {
			break
		}
		if !p.at("if") {
			arms = append(arms, Arm{&Boolean{p.previous, true}, p.block()})
			break
		}
	}
	return &Choice{p.since(start), arms}
}

func (p *parser) caseStatement() Statement {
	start := p.advance()
	var arms []Arm
	for !p.accept("esac") {
		var guard Expression
		switch {
		case p.accept("default"):
			guard = &Boolean{p.previous, true}
		case p.at("}"):
			p.unexpected("another case or 'esac'")
		default:
			guard = p.expression()
		}
		p.expect(":")
		arms = append(arms, Arm{guard, p.block()})
	}
	return &Choice{p.since(start), arms}
}

func (p *parser) forStatement() Statement {
	start := p.advance()
	loop := &For{}
	if p.accept("(") {
		loop.Variable.Name = p.name()
		p.expect(":")
		loop.Variable.Type = p.typeExpression()
		p.expect(")")
	} else {
		loop.Variable.Name = p.name()
	}
	p.expect("in")
	p.expect("range")
	p.expect("(")
	loop.Low = p.expression()
	p.expect(",")
	loop.High = p.expression()
	p.expect(")")
	loop.Body = p.block()
	loop.Span = p.since(start)
	return loop
}

func (p *parser) whileStatement() Statement {
	start := p.advance()
	loop := &While{Condition: p.expression()}
	for p.accept("invariant") {
		loop.Invariants = append(loop.Invariants, p.expression())
		p.expect(";")
	}
	loop.Body = p.block()
	loop.Span = p.since(start)
	return loop
}
