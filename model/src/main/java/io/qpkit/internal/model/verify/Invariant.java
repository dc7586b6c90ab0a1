package io.qpkit.internal.model.verify;

/** What must hold of the model whatever the rules say. */
public enum Invariant {
    ONCE_AND_IN_ORDER("every request completes at most once, and in order"),
    NONE_LOST("no request is lost, except by RESET or destroy"),
    MASK_OBEYED("nothing is processed in a state whose mask forbids it"),
    RESET_REACHABLE("RESET is reachable from everywhere"),
    RC_NEVER_SQE("RC never enters SQE");

    private final String sentence;

    Invariant(String sentence) {
        this.sentence = sentence;
    }

    public String sentence() {
        return sentence;
    }
}
