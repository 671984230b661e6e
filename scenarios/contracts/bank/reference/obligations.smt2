(declare-datatypes ((Account 0)) (((account (balance Int) (limit Int) (day Int) (spent Int) (closed Bool)))))
(declare-const a Account)
(declare-const payee Account)
(declare-const amount Int)
(declare-const today Int)
(declare-const newLimit Int)
(declare-const result Account)

(define-fun inv ((x Account)) Bool (and (<= (spent x) (limit x)) (=> (closed x) (= (balance x) 0))))
(define-fun valid ((x Account)) Bool (and (>= (balance x) 0) (>= (day x) 0) (>= (spent x) 0) (inv x)))
(define-fun spentToday () Int (ite (= (day a) today) (spent a) 0))
(define-fun deposited ((x Account)) Account (account (+ (balance x) amount) (limit x) (day x) (spent x) false))
(define-fun withdrawn () Account (account (- (balance a) amount) (limit a) today (+ spentToday amount) false))
(define-fun preWithdraw () Bool (and (not (closed a)) (<= amount (balance a)) (<= (+ spentToday amount) (limit a))))
(define-fun typed () Bool (and (valid a) (valid payee) (>= amount 1) (>= today 0)))

; Deposit
(define-fun given_3 () Bool (and typed (not (closed a))))
(define-fun goal_3 () Bool (inv (deposited a)))

; Withdraw
(define-fun given_4 () Bool (and typed preWithdraw))
(define-fun goal_4 () Bool (>= (- (balance a) amount) 0))
(define-fun given_5 () Bool given_4)
(define-fun goal_5 () Bool (inv withdrawn))

; Close
(define-fun given_6 () Bool (and typed (not (closed a)) (= (balance a) 0)))
(define-fun goal_6 () Bool (inv (account (balance a) (limit a) (day a) (spent a) true)))

; Open
(define-fun given_7 () Bool (>= newLimit 0))
(define-fun goal_7 () Bool (inv (account 0 newLimit 0 0 false)))

; Transfer
(define-fun preTransfer () Bool (and typed preWithdraw (not (closed payee))))
(define-fun given_8 () Bool (and preTransfer (= result withdrawn)))
(define-fun goal_8 () Bool (= (+ (balance result) (balance (deposited payee))) (+ (balance a) (balance payee))))
(define-fun given_9 () Bool preTransfer)
(define-fun goal_9 () Bool preWithdraw)
(define-fun given_10 () Bool preTransfer)
(define-fun goal_10 () Bool (not (closed payee)))
