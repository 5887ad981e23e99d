// A panel's "Try this" cards, and the answer to the last one tried.
import { element } from "./dom.js";

export class Experiments {
  answer = element("p.hl-answer", { role: "status" }); // it stands beside the chart that it is about

  // `attempt` opens an experiment's settings, and resolves to their answers unless they were left.
  /**
   * @param {Experiment[]} experiments
   * @param {(settings: Settings) => Promise<Scene["answers"] | false>} attempt
   */
  constructor(experiments, attempt) {
    const cards = experiments.map(({ question, label, settings }, index) => {
      const onclick = async () => {
        const answers = await attempt(settings);
        if (answers) this.answer.innerHTML = answers[index] ?? "";
      };
      const ask = element("p", { innerHTML: `<b>Try this.</b> ${question}` });
      return element("section", {}, ask, element("button", { type: "button", onclick }, label));
    });
    this.node = element("div.hl-experiments", {}, ...cards);
  }

  // It keeps its room until release, or the slider would move under the hand.
  hideAnswer() {
    this.answer.style.visibility = "hidden";
  }

  get isAnswerHidden() {
    return this.answer.style.visibility === "hidden";
  }

  dropAnswer() {
    this.answer.textContent = this.answer.style.visibility = "";
  }
}
