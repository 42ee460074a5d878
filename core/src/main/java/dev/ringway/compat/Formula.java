package dev.ringway.compat;

import dev.ringway.placement.Placement;
import dev.ringway.placement.Ranges;
import dev.ringway.placement.StandIns;
import dev.ringway.placement.Topology;
import java.util.List;
import java.util.Optional;
import java.util.function.LongToIntFunction;
import org.jspecify.annotations.Nullable;

/** A profile that has no ring: it computes one owner from the key's hash, and knows no further replicas. */
final class Formula extends Placement {
    private final Draft.Result draft;
    private final LongToIntFunction ownerIndex;
    private final @Nullable Ranges ranges;

    Formula(Draft.Result draft, LongToIntFunction ownerIndex) {
        this(draft, ownerIndex, null);
    }

    Formula(Draft.Result draft, LongToIntFunction ownerIndex, @Nullable Ranges ranges) {
        super(draft.nodes(), draft.hash(), draft.scheme());
        this.draft = draft;
        this.ownerIndex = ownerIndex;
        this.ranges = ranges;
    }

    @Override
    public int ownerIndexAt(long position) {
        return ownerIndex.applyAsInt(position);
    }

    @Override
    public Placement with(Topology next) {
        return draft.profile().follow(this, next);
    }

    @Override
    public StandIns standIns() {
        return ownerIndex instanceof Modula ? StandIns.NONE : StandIns.CANDIDATES;
    }

    @Override
    public int maxReplicas() {
        return 1;
    }

    @Override
    public Optional<Ranges> ranges() {
        return Optional.ofNullable(ranges);
    }

    @Override
    public List<String> warnings() {
        return draft.warnings();
    }
}
