export type { Edit } from "../parse/edit.js";
