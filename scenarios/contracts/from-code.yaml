description: Does a formal contract, drawn from code that exists, help to mend that code?
kind: reconcile
tags: [typescript, from-code]
read: [src/api.ts, src/system.ts]

# The prompts read the same documents, and no message says anything about the system.
# A first step describes the code as it is, so it does not see the owner's answers yet.
prompts:
  direct:
    read: [intent.md, answers.md]
    steps:
      - message: "{task} Change src/system.ts where it departs from the owner's answers, and keep all that works."
        edit: [src/system.ts]

  review-first:
    read: [intent.md, answers.md]
    steps:
      - message: |
          {task} Change no code yet.

          First write in PROVISIONAL.md, in plain words, the rules that the code keeps as it is, right or wrong: what
          always holds, and for each operation what must hold before it and what holds after it.
        edit: [PROVISIONAL.md]
        withhold: [answers.md]
        planning: true
      - message: |
          {task} Change no code yet.

          PROVISIONAL.md says what the code does, and answers.md what its owner wants. Write in RULES.md the rules as
          they should be. Mark each rule that differs from the provisional one.
        edit: [RULES.md]
        planning: true
      - message: "{task} Change src/system.ts where it departs from RULES.md, and keep all that works."
        edit: [src/system.ts]

  contract-from-code:
    read: [intent.md, answers.md]
    needs: [vdmj]
    steps:
      - message: |
          {task} Change no code yet.

          First write in provisional.vdmsl, in VDM-SL, the rules that the code keeps as it is, right or wrong: what
          always holds, and for each operation what must hold before it and what holds after it.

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
        edit: [provisional.vdmsl]
        withhold: [answers.md]
        planning: true
        check: { command: node checks/vdm.mjs provisional.vdmsl, files: check-files, retries: 2, timeout: 60 }
      - message: |
          {task} Change no code yet.

          provisional.vdmsl says what the code does, and answers.md what its owner wants. Write in contract.vdmsl the
          rules as they should be. Mark with a comment each rule that differs from the provisional one.

          The check of provisional.vdmsl gave this:

          {output}
        edit: [contract.vdmsl]
        planning: true
        check: { command: node checks/vdm.mjs contract.vdmsl, files: check-files, retries: 2, timeout: 60 }
      - message: "{task} Change src/system.ts where it departs from contract.vdmsl, and keep all that works."
        edit: [src/system.ts]
