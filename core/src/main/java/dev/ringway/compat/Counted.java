package dev.ringway.compat;

import dev.ringway.hash.KeyHash;
import dev.ringway.placement.Node;
import dev.ringway.placement.Placement;
import dev.ringway.placement.PlacementException;
import dev.ringway.placement.Scheme;
import dev.ringway.placement.Topology;
import java.util.function.LongToIntFunction;

/** A system whose owners are numbers below a count. Nodes, where they are given, stand for the numbers in order. */
abstract class Counted implements Profile {
    private final String countOption;

    Counted(String countOption) {
        this.countOption = countOption;
    }

    abstract KeyHash keyHash(ProfileOptions options);

    abstract LongToIntFunction numberBelow(int count);

    /** Adds what the system has to say about a change of the count. */
    void warnOfChange(Draft draft, int before, int after) {}

    final String countOption() {
        return countOption;
    }

    final Topology owners(Scheme scheme) {
        ProfileOptions options = new ProfileOptions(scheme);
        keyHash(options);
        options.text(countOption, "");
        options.finish();
        return Topology.numbered(options.number(countOption, 0, 1, Topology.MAX_NUMBERED));
    }

    @Override
    public final Placement place(Draft draft) {
        int[] active = draft.nodes().active();
        if (draft.options().number(countOption, active.length, 1, Topology.MAX_NUMBERED) != active.length) {
            throw draft.options().refusal(countOption, "left out or " + active.length + ", the number of nodes");
        }
        draft.ignoreWeights("");
        LongToIntFunction number = numberBelow(active.length);
        return new Formula(
                draft.finish(keyHash(draft.options())),
                active.length == draft.nodes().size() ? number : position -> active[number.applyAsInt(position)]);
    }

    @Override
    public final Placement follow(Placement before, Topology next) {
        if (Profiles.isNumbered(before.topology())) {
            int[] active = next.active();
            for (int number = 0; number < active.length; number++) {
                Node node = next.node(active[number]);
                if (before.topology().contains(node.name()) && !node.name().equals(Integer.toString(number))) {
                    throw new PlacementException(before.scheme().name() + " numbers its " + countOption
                            + " without gaps, so they come and go only at the end");
                }
            }
        }
        Draft draft = new Draft(this, before.scheme().with(countOption, next.activeCount()), next);
        warnOfChange(draft, before.topology().activeCount(), next.activeCount());
        return place(draft);
    }
}
