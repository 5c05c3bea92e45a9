; The base processor of notebooks/models/ooo as Horn clauses, shadow state included. "sat" means safe.
; Spacer takes neither a lambda nor an uninterpreted function in a clause. So the ALU is a table, each
; instruction is a free input, and a waiting operand takes its result in a step of its own.
(set-logic HORN)
(define-sort Numbers () (Array Int Int))
(define-sort Flags () (Array Int Bool))
(define-sort Table () (Array Int (Array Int Numbers)))
(define-fun compute ((alu Table) (o Int) (a Int) (b Int)) Int (select (select (select alu o) a) b))
(declare-fun reached (Table Numbers Flags Numbers Numbers Int Int Numbers Numbers Flags Numbers Flags Numbers Numbers Flags Numbers Numbers Numbers Numbers Numbers) Bool)
(assert (forall ((alu Table) (file Numbers) (tag Numbers) (op Numbers) (dest Numbers) (done Flags) (result Numbers) (ready1 Flags) (value1 Numbers) (tag1 Numbers) (ready2 Flags) (value2 Numbers) (tag2 Numbers) (shadow Numbers) (shadow1 Numbers) (shadow2 Numbers))
  (reached alu file ((as const Flags) true) file tag 0 0 op dest done result ready1 value1 tag1 ready2 value2 tag2 shadow shadow1 shadow2)))
; dispatch
(assert (forall ((alu Table) (isa Numbers) (valid Flags) (file Numbers) (tag Numbers) (head Int) (tail Int) (op Numbers) (dest Numbers) (done Flags) (result Numbers) (ready1 Flags) (value1 Numbers) (tag1 Numbers) (ready2 Flags) (value2 Numbers) (tag2 Numbers) (shadow Numbers) (shadow1 Numbers) (shadow2 Numbers) (o Int) (a Int) (b Int) (r Int) (e Int))
  (=> (and (reached alu isa valid file tag head tail op dest done result ready1 value1 tag1 ready2 value2 tag2 shadow shadow1 shadow2)
           true)
      (reached alu (store isa r (compute alu o (select isa a) (select isa b))) (store valid r false) file (store tag r tail) head (+ tail 1) (store op tail o) (store dest tail r) (store done tail false) result (store ready1 tail (or (select valid a) (select done (select tag a)))) (store value1 tail (ite (select valid a) (select file a) (select result (select tag a)))) (store tag1 tail (select tag a)) (store ready2 tail (or (select valid b) (select done (select tag b)))) (store value2 tail (ite (select valid b) (select file b) (select result (select tag b)))) (store tag2 tail (select tag b)) (store shadow tail (compute alu o (select isa a) (select isa b))) (store shadow1 tail (select isa a)) (store shadow2 tail (select isa b))))))
; execute
(assert (forall ((alu Table) (isa Numbers) (valid Flags) (file Numbers) (tag Numbers) (head Int) (tail Int) (op Numbers) (dest Numbers) (done Flags) (result Numbers) (ready1 Flags) (value1 Numbers) (tag1 Numbers) (ready2 Flags) (value2 Numbers) (tag2 Numbers) (shadow Numbers) (shadow1 Numbers) (shadow2 Numbers) (o Int) (a Int) (b Int) (r Int) (e Int))
  (=> (and (reached alu isa valid file tag head tail op dest done result ready1 value1 tag1 ready2 value2 tag2 shadow shadow1 shadow2)
           (<= head e) (< e tail) (not (select done e)) (select ready1 e) (select ready2 e))
      (reached alu isa valid file tag head tail op dest (store done e true) (store result e (compute alu (select op e) (select value1 e) (select value2 e))) ready1 value1 tag1 ready2 value2 tag2 shadow shadow1 shadow2))))
; wake operand 1
(assert (forall ((alu Table) (isa Numbers) (valid Flags) (file Numbers) (tag Numbers) (head Int) (tail Int) (op Numbers) (dest Numbers) (done Flags) (result Numbers) (ready1 Flags) (value1 Numbers) (tag1 Numbers) (ready2 Flags) (value2 Numbers) (tag2 Numbers) (shadow Numbers) (shadow1 Numbers) (shadow2 Numbers) (o Int) (a Int) (b Int) (r Int) (e Int))
  (=> (and (reached alu isa valid file tag head tail op dest done result ready1 value1 tag1 ready2 value2 tag2 shadow shadow1 shadow2)
           (<= head e) (< e tail) (not (select ready1 e)) (select done (select tag1 e)))
      (reached alu isa valid file tag head tail op dest done result (store ready1 e true) (store value1 e (select result (select tag1 e))) tag1 ready2 value2 tag2 shadow shadow1 shadow2))))
; wake operand 2
(assert (forall ((alu Table) (isa Numbers) (valid Flags) (file Numbers) (tag Numbers) (head Int) (tail Int) (op Numbers) (dest Numbers) (done Flags) (result Numbers) (ready1 Flags) (value1 Numbers) (tag1 Numbers) (ready2 Flags) (value2 Numbers) (tag2 Numbers) (shadow Numbers) (shadow1 Numbers) (shadow2 Numbers) (o Int) (a Int) (b Int) (r Int) (e Int))
  (=> (and (reached alu isa valid file tag head tail op dest done result ready1 value1 tag1 ready2 value2 tag2 shadow shadow1 shadow2)
           (<= head e) (< e tail) (not (select ready2 e)) (select done (select tag2 e)))
      (reached alu isa valid file tag head tail op dest done result ready1 value1 tag1 (store ready2 e true) (store value2 e (select result (select tag2 e))) tag2 shadow shadow1 shadow2))))
; retire
(assert (forall ((alu Table) (isa Numbers) (valid Flags) (file Numbers) (tag Numbers) (head Int) (tail Int) (op Numbers) (dest Numbers) (done Flags) (result Numbers) (ready1 Flags) (value1 Numbers) (tag1 Numbers) (ready2 Flags) (value2 Numbers) (tag2 Numbers) (shadow Numbers) (shadow1 Numbers) (shadow2 Numbers) (o Int) (a Int) (b Int) (r Int) (e Int))
  (=> (and (reached alu isa valid file tag head tail op dest done result ready1 value1 tag1 ready2 value2 tag2 shadow shadow1 shadow2)
           (< head tail) (select done head) (= r (select dest head)))
      (reached alu isa (store valid r (or (select valid r) (= (select tag r) head))) (store file r (select result head)) tag (+ head 1) tail op dest done result ready1 value1 tag1 ready2 value2 tag2 shadow shadow1 shadow2))))
; the property
(assert (forall ((alu Table) (isa Numbers) (valid Flags) (file Numbers) (tag Numbers) (head Int) (tail Int) (op Numbers) (dest Numbers) (done Flags) (result Numbers) (ready1 Flags) (value1 Numbers) (tag1 Numbers) (ready2 Flags) (value2 Numbers) (tag2 Numbers) (shadow Numbers) (shadow1 Numbers) (shadow2 Numbers) (o Int) (a Int) (b Int) (r Int) (e Int))
  (=> (and (reached alu isa valid file tag head tail op dest done result ready1 value1 tag1 ready2 value2 tag2 shadow shadow1 shadow2)
           (select valid r) (distinct (select file r) (select isa r)))
      false)))
(check-sat)
