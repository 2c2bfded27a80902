// Keeps the choices that lead toward a move, and works out what a click on something unlit should do.

import { request } from "./page.js";
import { isChosenBy } from "./picks.js";

// Each question after the first has the `step` that led to it: the key chosen, and the node that was clicked.
export class Choosing {
  constructor(view) {
    this.changes = view.changes;
    this.asked = view.question ? [view.question] : [];
  }

  get question() {
    return this.asked.at(-1);
  }

  get steps() {
    return this.asked.slice(1).map(({ step }) => step);
  }

  get path() {
    return this.steps.map(({ key }) => key);
  }

  // The options that have been chosen, each from the question that offered it.
  get chosen() {
    return this.steps.map(({ key }, n) => this.asked[n].options.find((option) => option.key === key));
  }

  // Makes a further choice after the first `count` steps. It returns the move, if that completes one.
  async choose(step, count = this.steps.length) {
    const question = await request("pick", { changes: this.changes, path: [...this.path.slice(0, count), step.key] });
    if (!question.move) this.asked = [...this.asked.slice(0, count + 1), { ...question, step }];
    return question.move;
  }

  // Takes back the step that a node stands for. The later ones stay if they are parts of the same subset.
  async takeBack(nodes) {
    const count = this.steps.findLastIndex((step) => nodes.some((node) => isChosenBy(node, step)));
    if (count < 0) return false;
    const later = this.steps.slice(count + 1);
    const inSubset = this.asked.slice(count).every(({ isSubset }) => isSubset);
    this.asked.length = count + 1;
    for (const step of inSubset ? later : []) await this.choose(step);
    return true;
  }

  // Puts a node in place of an earlier choice. It never completes a move, which would surprise the person.
  async change(nodes) {
    const keys = nodes.map((node) => node.dataset.key);
    for (let count = this.steps.length - 1; count >= 0; count--) {
      const option = this.asked[count].options.find(({ key }) => keys.includes(key));
      if (option && !(await this.choose({ key: option.key }, count))) return true;
    }
    return false;
  }

  async whyNot(node) {
    return (await request("why", { changes: this.changes, path: this.path, key: node.dataset.key })).text;
  }
}
