package dev.vitro.runtime.caos.device;

/**
 * Where in the run a launch stands.
 *
 * @param parity of the number of times that all the passes have been launched
 * @param order the first of the numbers that put this launch's faults in order among others'
 */
record Moment(int parity, int timestep, int timesteps, int order) {}
