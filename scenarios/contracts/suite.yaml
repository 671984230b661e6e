description: Does writing a formal contract first give better code?
kind: contract
tags: [typescript, from-spec]
read: [src/api.ts]
options:
  tests: test/system.test.ts
  contract: contract.vdmsl

# The prompts read the same documents, and no message says anything about the system.
# No starting file is left out of the chat but package.json: Aider drops a reply that names such a file.
prompts:
  direct:
    read: [spec.md, conventions.md]
    steps:
      - message: "{task} Write the code in src/system.ts and its tests in test/system.test.ts."
        edit: [src/system.ts, test/system.test.ts]

  plan-first:
    read: [spec.md, conventions.md]
    steps:
      - message: |
          {task} Write no code yet.

          First write the system's rules in RULES.md, in plain words: what must always hold, and for each operation
          what must hold before it and after it.
        edit: [RULES.md]
        planning: true
      - message: "{task} Follow your rules. Write the code in src/system.ts and its tests in test/system.test.ts."
        edit: [src/system.ts, test/system.test.ts]

  contract-first:
    read: [spec.md, conventions.md]
    needs: [vdmj, z3]
    steps:
      - message: |
          {task} Write no code yet.

          First write the system's rules in contract.vdmsl, in VDM-SL: what must always hold, and for each operation
          what must hold before it and after it.

          Write a flat specification, with no module. Make the state a record type with an invariant, and each
          operation an explicit function that returns the new state, as in this example of the syntax:

              types
                Tank :: level : nat
                        size  : nat
                inv t == t.level <= t.size;
              functions
                Fill: Tank * nat -> Tank
                Fill(t, n) == mk_Tank(t.level + n, t.size)
                pre t.level + n <= t.size
                post RESULT.level >= t.level;

          VDMJ will type-check the file and list its proof obligations.
        edit: [contract.vdmsl]
        planning: true
        check: { command: node checks/vdm.mjs, files: check-files, retries: 2, timeout: 60 }
      - message: |
          {task} Write no code yet.

          The check of contract.vdmsl gave this:

          {output}

          Put each listed obligation into SMT-LIB, in obligations.smt2. For obligation number N, define given_N as its
          hypotheses (types, invariants and precondition) and goal_N as its conclusion, over declared constants:

              (declare-const level Int)
              (declare-const size Int)
              (declare-const n Int)
              (define-fun given_3 () Bool (and (<= 0 level size) (>= n 0) (<= (+ level n) size)))
              (define-fun goal_3 () Bool (<= (+ level n) size))

          Write only declarations and definitions, with no assert and no check-sat. Z3 will check that each given_N can
          hold, that goal_N can fail without it, and that goal_N follows from it. Where an obligation does not hold,
          mend the specification.
        edit: [obligations.smt2, contract.vdmsl]
        planning: true
        check: { command: node checks/smt.mjs, files: check-files, retries: 2, timeout: 120 }
      - message: |
          {task} Follow your specification, and carry its invariants, preconditions and postconditions into the code as
          runtime checks. Write the code in src/system.ts and its tests in test/system.test.ts.
        edit: [src/system.ts, test/system.test.ts]
