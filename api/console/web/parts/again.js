// What a job was asked to do, and the ways to run it again.

/** @param {Job} job @returns {Child} */
export const againButtons = (job) => job && null;

/** @param {Job} job @returns {Child} */
export const requestCard = (job) => job && null;
