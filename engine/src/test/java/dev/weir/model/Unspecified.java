package dev.weir.model;

/** The rules, or the model, leave open what a dataflow gives. It must still give the same on every run. */
final class Unspecified extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unspecified(String what) {
        super(what);
    }
}
