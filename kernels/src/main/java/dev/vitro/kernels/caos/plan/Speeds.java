package dev.vitro.kernels.caos.plan;

/**
 * The figures of a device that OpenCL does not report.
 *
 * @param instructions that a compute unit executes in a nanosecond: vector ones on a CPU, scalar ones on a GPU
 * @param bytes that a compute unit moves to and from memory in a nanosecond, while all of them do
 * @param launch the nanoseconds that a launch and its halo exchange add to their work
 */
public record Speeds(double instructions, double bytes, double launch) {
    /** What is assumed of a device that has not been measured. A GPU's figures are guesses. */
    public static Speeds typical(Threading threading) {
        return threading == Threading.CPU ? new Speeds(11, 18, 70_000) : new Speeds(100, 20, 12_000);
    }

    /** Each figure doubled or halved towards the measured one, but never past it, so that noise changes no plan. */
    Speeds towards(Speeds measured) {
        return new Speeds(
                towards(instructions, measured.instructions),
                towards(bytes, measured.bytes),
                towards(launch, measured.launch));
    }

    private static double towards(double typical, double measured) {
        return Math.scalb(typical, (int) (Math.log(measured / typical) / Math.log(2)));
    }
}
