// The workbench's entry point.

import "./card-tools.js";
import "./completion.js";
import "./connect.js";
import "./finder.js";
import "./forms.js";
import "./player.js";
import { graph } from "./canvas.js";
import { act, workbench } from "./requests.js";

// On a phone, a job that runs left to right would be too small to read.
const { direction, play } = workbench().dataset;
const [wide, tall] = ["width", "height"].map((name) => Number(graph().getAttribute(name)));
if (!direction && innerWidth < 640 && (wide > 1.5 * tall || wide < 300)) {
  act({ do: "turn", direction: "down", ...(play === undefined ? {} : { play }) });
}
