package dev.vitro.runtime.cluster;

/** Another rank has failed. The message is ready to be printed. */
public final class JobFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int exitCode;

    JobFailure(int exitCode, String message) {
        super(message);
        this.exitCode = exitCode;
    }

    public int exitCode() {
        return exitCode;
    }
}
