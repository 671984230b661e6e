(declare-const copies Int)
(declare-const lent Int)
(declare-const loans Int)
(declare-const owed Int)
(declare-const held Bool)
(declare-const dueAt Int)
(declare-const now Int)
(declare-const amount Int)
(declare-const result Int)

(define-fun DAY () Int 86400000)
(define-fun typed () Bool (and (<= 0 lent copies) (<= 0 loans 3) (>= owed 0) (>= dueAt 0) (>= now 0) (>= amount 1)))
(define-fun fine () Int (ite (<= now dueAt) 0 (* 25 (div (- (+ (- now dueAt) DAY) 1) DAY))))

; AddCopies
(define-fun given_5 () Bool typed)
(define-fun goal_5 () Bool (<= lent (+ copies amount)))

; Borrow
(define-fun given_6 () Bool (and typed (not held) (< lent copies) (< loans 3) (= owed 0)))
(define-fun goal_6 () Bool (<= (+ lent 1) copies))
(define-fun given_7 () Bool given_6)
(define-fun goal_7 () Bool (<= (+ loans 1) 3))

; Fine
(define-fun given_8 () Bool (and typed (= result fine)))
(define-fun goal_8 () Bool (= (= result 0) (<= now dueAt)))
(define-fun given_9 () Bool given_8)
(define-fun goal_9 () Bool (>= result 0))

; GiveBack
(define-fun given_10 () Bool (and typed (> lent 0) (> loans 0)))
(define-fun goal_10 () Bool (>= (- lent 1) 0))
(define-fun given_11 () Bool given_10)
(define-fun goal_11 () Bool (<= (- lent 1) copies))
(define-fun given_12 () Bool given_10)
(define-fun goal_12 () Bool (>= (- loans 1) 0))
(define-fun given_13 () Bool given_10)
(define-fun goal_13 () Bool (<= (- loans 1) 3))

; Pay
(define-fun given_14 () Bool (and typed (<= amount owed)))
(define-fun goal_14 () Bool (>= (- owed amount) 0))
(define-fun given_15 () Bool given_14)
(define-fun goal_15 () Bool (<= loans 3))
