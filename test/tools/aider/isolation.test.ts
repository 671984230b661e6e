import { openTrialRunner } from "../../support/trial-runner.js";
import { isolationCases } from "./isolation-cases.js";

isolationCases(await openTrialRunner({ sandbox: "off" }));
