// The two seats' clocks. Their times are part of the kept game, so a reload leaves them as they were.

const TICK = 100;
/** A running clock is saved once in so many ticks. */
const TICKS_A_SAVE = 10;

export class Clock {
  /**
   * @param {() => void} onTick
   * @param {() => void} onFlag
   * @param {() => void} save
   */
  constructor(onTick, onFlag, save) {
    /** @type {{times: number[], seat: number, since: number} | null} */
    this.running = null;
    let ticks = 0;
    setInterval(() => {
      if (!this.running) return;
      const { times, seat } = this.running;
      this.run(times, seat);
      onTick();
      if (++ticks % TICKS_A_SAVE === 0) save();
      if (times[seat] > 0) return;
      this.stop();
      onFlag();
    }, TICK);
  }

  /**
   * @param {number[]} times
   * @param {number} seat
   */
  run(times, seat) {
    this.stop();
    this.running = { times, seat, since: performance.now() };
  }

  /** Charges the time that has gone, and returns to whom. */
  stop() {
    const { running } = this;
    if (running) running.times[running.seat] -= performance.now() - running.since;
    this.running = null;
    return running?.seat;
  }
}
