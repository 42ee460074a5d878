package dev.ringway.store.route;

/** Whoever gives the router jobs whose order matters, as one client does. */
public class Caller {
    // The number of its latest call that has or may have taken effect.
    long lastEffective;

    /** Returns whether to name the slot's coordinator, which is another node, rather than forward the job to it. */
    protected boolean wantsRedirect(int slot) {
        return false;
    }

    /** Says that one of its jobs is about to run on this node. */
    protected void runsHere(int slot) {}
}
