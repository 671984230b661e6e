(declare-datatypes ((State 0)) (((Draft) (Open) (Paid) (Cancelled) (Won) (Unsold) (Lapsed))))
(declare-const seller Int)
(declare-const startingPrice Int)
(declare-const increment Int)
(declare-const reserve Int)
(declare-const stage State)
(declare-const endsAt Int)
(declare-const leader Int)
(declare-const highest Int)
(declare-const person Int)
(declare-const amount Int)
(declare-const now Int)

(define-fun inv ((s State) (who Int) (price Int)) Bool
  (and (distinct who seller)
       (=> (> who 0) (>= price startingPrice))
       (=> (or (= s Draft) (= s Cancelled)) (= who 0))
       (=> (= s Paid) (and (> who 0) (>= price reserve)))))
(define-fun terms () Bool (and (>= seller 1) (>= startingPrice 0) (>= increment 1) (>= reserve 0)))
(define-fun typed () Bool
  (and terms (>= endsAt 0) (>= leader 0) (>= highest 0) (>= person 1) (>= amount 1) (>= now 0)
       (or (= stage Draft) (= stage Open) (= stage Paid) (= stage Cancelled))
       (inv stage leader highest)))
(define-fun state () State
  (ite (or (distinct stage Open) (< now endsAt)) stage
    (ite (or (= leader 0) (< highest reserve)) Unsold
      (ite (< now (+ endsAt 172800000)) Won Lapsed))))

; Create
(define-fun given_3 () Bool terms)
(define-fun goal_3 () Bool (inv Draft 0 0))

; Open
(define-fun given_4 () Bool (and typed (= stage Draft)))
(define-fun goal_4 () Bool (inv Open leader highest))

; Bid
(define-fun newEnd () Int (ite (> (+ now 300000) endsAt) (+ now 300000) endsAt))
(define-fun given_5 () Bool
  (and typed (= state Open) (distinct person seller) (>= amount (ite (= leader 0) startingPrice (+ highest increment)))))
(define-fun goal_5 () Bool (and (>= newEnd endsAt) (=> (> leader 0) (> amount highest))))
(define-fun given_6 () Bool given_5)
(define-fun goal_6 () Bool (inv Open person amount))

; Cancel
(define-fun given_7 () Bool (and typed (or (= state Draft) (= state Open)) (= leader 0)))
(define-fun goal_7 () Bool (inv Cancelled leader highest))

; Pay
(define-fun given_8 () Bool (and typed (= state Won) (= person leader)))
(define-fun goal_8 () Bool (inv Paid leader highest))
