import type { Endpoint } from "../model/endpoint.js";
import { liveSource } from "../model/live.js";
import type { Blobs } from "../schema/blobs.js";
import { isScripted, type Job, type Model } from "../schema/job.js";
import { scriptedReply } from "../scripted/model.js";
import { readScenario } from "../store/scenarios.js";
import type { TrialSource } from "../trial/source.js";
import { textSource } from "../trial/text-source.js";

/** Where a trial's new replies come from: each model's endpoint, or the scripted model. */
export function modelSource(job: Job, blobs: Blobs, endpointOf: (model: Model) => Endpoint): TrialSource {
  return (request, signal, moment) => {
    const model = (moment.role === "editor" && job.arm.tool === "aider" && job.arm.editorModel) || job.model;
    if (!isScripted(model)) return liveSource(endpointOf(model))(request, signal);
    const scenario = readScenario(blobs, job.scenario.blob);
    return textSource(() => scriptedReply({ ...job, model }, scenario, blobs, moment))(request, signal, moment);
  };
}
