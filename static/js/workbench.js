// The workbench's entry point.

import "./badges.js";
import "./card-tools.js";
import "./code-pane.js";
import "./completion.js";
import "./connect.js";
import "./detail.js";
import "./finder.js";
import "./forms.js";
import "./minimap.js";
import "./player.js";
import "./tally.js";
import "./what-if-undo.js";
import { boxOf, scaleToFit, sizeOfGraph } from "./canvas.js";
import { act, PHONE, workbench } from "./requests.js";
import { cards } from "./selection.js";

/** Whether top-down would show the job much larger than left-right does, going by its ranks and its widest one. */
function downFitsBetter(phone) {
  const boxes = cards().map(boxOf);
  const ranks = Object.values(Object.groupBy(boxes, (box) => box.x));
  const breadth = Math.max(...ranks.map((rank) => rank.length));
  const across = scaleToFit(...sizeOfGraph());
  const down = scaleToFit(breadth * (boxes[0].width + (phone ? -24 : 26)) + 56, ranks.length * 112);
  return phone ? down >= across : across < 0.7 && down > 1.1 * across;
}

const { direction, play } = workbench().dataset;
if (!direction && cards().length < 60 && downFitsBetter(innerWidth < PHONE)) {
  act({ do: "turn", ...(play === undefined ? {} : { play }) });
}
