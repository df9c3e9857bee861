// Fills a screen with its diagram. Where that would be too small to read, it follows one task instead.

/** Scales are in units of the presentation's type, so they mean the same on any projector. */
const TYPE_AT_SCALE_ONE = 20;
const SMALLEST = 0.68;
const LARGEST = 2;
const WORTH_TURNING = 1.15;
const MARGIN = 30;

function boxAround(cards) {
  const boxes = cards.map((card) => {
    const { e: x, f: y } = card.transform.baseVal.getItem(0).matrix;
    const { width, height } = card.querySelector(".body");
    return [x, y, x + width.baseVal.value, y + height.baseVal.value];
  });
  const side = (pick, n) => pick(...boxes.map((box) => box[n]));
  return [0, 1].map((axis) => [side(Math.min, axis) - MARGIN, side(Math.max, axis + 2) + MARGIN]);
}

/** Where the view starts along one axis. It stays put while what matters is in it. */
function startOf(previous, [low, high], room, length) {
  if (length <= room) return (length - room) / 2;
  const start = previous <= low && high <= previous + room ? previous : (low + high - room) / 2;
  return Math.max(0, Math.min(start, length - room));
}

export class Camera {
  constructor(screen) {
    this.screen = screen;
    this.drawings = [...screen.children];
    this.drawing = this.drawings[0];
    this.corner = [0, 0];
  }

  /** Shows the task `key` with its parents if they fit, or else everything if `whole`. */
  aim(key, whole) {
    const room = [this.screen.clientWidth, this.screen.clientHeight];
    if (!room[0] || !room[1]) return;
    const fitting = (size) => Math.min(room[0] / size[0], room[1] / size[1]);
    const sizeOf = ({ dataset }) => [Number(dataset.width), Number(dataset.height)];
    for (const other of this.drawings) {
      if (fitting(sizeOf(other)) > WORTH_TURNING * fitting(sizeOf(this.drawing))) this.drawing = other;
    }
    for (const each of this.drawings) each.toggleAttribute("hidden", each !== this.drawing);

    const unit = Number.parseFloat(getComputedStyle(this.screen).fontSize) / TYPE_AT_SCALE_ONE;
    const size = sizeOf(this.drawing);
    let scale = Math.min(fitting(size), LARGEST * unit);
    let box = size.map((length) => [0, length]);
    this.isTooLarge = scale < SMALLEST * unit;
    if (this.isTooLarge && !whole) {
      this.key = key || this.key;
      const [card, ...parents] = this.family();
      box = boxAround([card, ...parents]);
      scale = Math.min(unit, fitting(box.map(([low, high]) => high - low)));
      if (scale < SMALLEST * unit) [box, scale] = [boxAround([card]), unit];
    }
    this.corner = this.corner.map((previous, axis) => startOf(previous, box[axis], room[axis] / scale, size[axis]));
    const [x, y] = this.corner;
    this.drawing.firstElementChild.style.transform = `scale(${scale}) translate(${-x}px, ${-y}px)`;
    this.screen.classList.toggle("afar", scale < 0.3 * unit);
  }

  family() {
    const cards = new Map([...this.drawing.querySelectorAll(".card")].map((card) => [card.dataset.task, card]));
    const card = cards.get(this.key) ?? this.drawing.querySelector(".card");
    const edges = this.drawing.querySelectorAll(`[data-child="${CSS.escape(card.dataset.task)}"]:not(.implied)`);
    return [card, ...[...edges].map((edge) => cards.get(edge.dataset.parent))];
  }
}
