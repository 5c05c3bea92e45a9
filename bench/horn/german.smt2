; German's protocol as Horn clauses, rule for rule as in notebooks/models/german.ucl. Clients are integers.
; cache: 0 invalid, 1 shared, 2 exclusive. request and command: 0 none, 1 shared, 2 exclusive.
; reply: 0 none, 1 invalidate, 2 grant shared, 3 grant exclusive. "sat" means safe.
(set-logic HORN)
(define-sort Numbers () (Array Int Int))
(define-sort Flags () (Array Int Bool))
(define-fun zeros () Numbers ((as const Numbers) 0))
(define-fun nobody () Flags ((as const Flags) false))
(declare-fun reached (Numbers Numbers Numbers Flags Flags Flags Bool Int Int) Bool)
(assert (forall ((current Int)) (reached zeros zeros zeros nobody nobody nobody false 0 current)))
; request_shared
(assert (forall ((cache Numbers) (request Numbers) (reply Numbers) (ack Flags) (sharer Flags) (pending Flags) (granted Bool) (command Int) (current Int) (c Int) (d Int))
  (=> (and (reached cache request reply ack sharer pending granted command current)
           (= (select cache c) 0) (= (select request c) 0))
      (reached cache (store request c 1) reply ack sharer pending granted command current))))
; request_exclusive
(assert (forall ((cache Numbers) (request Numbers) (reply Numbers) (ack Flags) (sharer Flags) (pending Flags) (granted Bool) (command Int) (current Int) (c Int) (d Int))
  (=> (and (reached cache request reply ack sharer pending granted command current)
           (distinct (select cache c) 2) (= (select request c) 0))
      (reached cache (store request c 2) reply ack sharer pending granted command current))))
; pick_request
(assert (forall ((cache Numbers) (request Numbers) (reply Numbers) (ack Flags) (sharer Flags) (pending Flags) (granted Bool) (command Int) (current Int) (c Int) (d Int))
  (=> (and (reached cache request reply ack sharer pending granted command current)
           (= command 0) (distinct (select request c) 0))
      (reached cache (store request c 0) reply ack sharer sharer granted (select request c) c))))
; send_invalidate
(assert (forall ((cache Numbers) (request Numbers) (reply Numbers) (ack Flags) (sharer Flags) (pending Flags) (granted Bool) (command Int) (current Int) (c Int) (d Int))
  (=> (and (reached cache request reply ack sharer pending granted command current)
           (= (select reply c) 0) (select pending c) (or (= command 2) (and (= command 1) granted)))
      (reached cache request (store reply c 1) ack sharer (store pending c false) granted command current))))
; acknowledge
(assert (forall ((cache Numbers) (request Numbers) (reply Numbers) (ack Flags) (sharer Flags) (pending Flags) (granted Bool) (command Int) (current Int) (c Int) (d Int))
  (=> (and (reached cache request reply ack sharer pending granted command current)
           (= (select reply c) 1) (not (select ack c)))
      (reached (store cache c 0) request (store reply c 0) (store ack c true) sharer pending granted command current))))
; receive_ack
(assert (forall ((cache Numbers) (request Numbers) (reply Numbers) (ack Flags) (sharer Flags) (pending Flags) (granted Bool) (command Int) (current Int) (c Int) (d Int))
  (=> (and (reached cache request reply ack sharer pending granted command current)
           (distinct command 0) (select ack c))
      (reached cache request reply (store ack c false) (store sharer c false) pending false command current))))
; send_shared
(assert (forall ((cache Numbers) (request Numbers) (reply Numbers) (ack Flags) (sharer Flags) (pending Flags) (granted Bool) (command Int) (current Int) (c Int) (d Int))
  (=> (and (reached cache request reply ack sharer pending granted command current)
           (= command 1) (not granted) (= (select reply current) 0))
      (reached cache request (store reply current 2) ack (store sharer current true) pending granted 0 current))))
; send_exclusive
(assert (forall ((cache Numbers) (request Numbers) (reply Numbers) (ack Flags) (sharer Flags) (pending Flags) (granted Bool) (command Int) (current Int) (c Int) (d Int))
  (=> (and (reached cache request reply ack sharer pending granted command current)
           (= command 2) (not granted) (= (select reply current) 0) (= sharer nobody))
      (reached cache request (store reply current 3) ack (store sharer current true) pending true 0 current))))
; receive_shared
(assert (forall ((cache Numbers) (request Numbers) (reply Numbers) (ack Flags) (sharer Flags) (pending Flags) (granted Bool) (command Int) (current Int) (c Int) (d Int))
  (=> (and (reached cache request reply ack sharer pending granted command current)
           (= (select reply c) 2))
      (reached (store cache c 1) request (store reply c 0) ack sharer pending granted command current))))
; receive_exclusive
(assert (forall ((cache Numbers) (request Numbers) (reply Numbers) (ack Flags) (sharer Flags) (pending Flags) (granted Bool) (command Int) (current Int) (c Int) (d Int))
  (=> (and (reached cache request reply ack sharer pending granted command current)
           (= (select reply c) 3))
      (reached (store cache c 2) request (store reply c 0) ack sharer pending granted command current))))
; the property
(assert (forall ((cache Numbers) (request Numbers) (reply Numbers) (ack Flags) (sharer Flags) (pending Flags) (granted Bool) (command Int) (current Int) (c Int) (d Int))
  (=> (and (reached cache request reply ack sharer pending granted command current)
           (distinct c d) (= (select cache c) 2) (distinct (select cache d) 0))
      false)))
(check-sat)
