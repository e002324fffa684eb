package dev.vitro.runtime.opencl;

/** The driver rejected a source. The message is its log. */
public final class BuildFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    BuildFailure(String log) {
        super(log);
    }
}
