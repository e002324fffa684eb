package dev.vitro.runtime.caos.blocks;

/**
 * The values that change from one launch to the next.
 *
 * @param parity of the rounds of all the passes so far, which says which copy of a plane is current
 * @param order the first of the numbers that put this launch's faults in order among others'
 * @param streamOffset what draws add to the time step; 0 for inits
 */
public record LaunchState(int parity, int timestep, int timesteps, int order, int streamOffset) {
    public LaunchState withOrder(int other) {
        return new LaunchState(parity, timestep, timesteps, other, streamOffset);
    }
}
