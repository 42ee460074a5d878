package dev.ringway.store.status;

import dev.ringway.cluster.Roster;
import dev.ringway.cluster.Roster.Member;
import dev.ringway.plan.SlotRange;
import dev.ringway.plan.SlotTable;
import dev.ringway.report.page.Block;
import dev.ringway.report.page.Figure;
import dev.ringway.report.page.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** The pictures of a running store. They show where slots are, which in a change is not yet where the placement says. */
final class StatusPictures {
    private StatusPictures() {}

    static List<Block> of(Diagnosis diagnosis) {
        List<Block> pictures = new ArrayList<>();
        pictures.add(new Block.Picture(
                "The ring",
                "The slots lie clockwise from the top, each in the colour of its owner."
                        + (diagnosis.moves().slots() == 0 ? "" : " Those marked outside have yet to move."),
                () -> ring(diagnosis)));
        if (!diagnosis.moves().flows().isEmpty()) {
            pictures.add(new Block.Picture(
                    "Moves in progress",
                    "A stream's width is the share of all copies that it has yet to carry.",
                    () -> flows(diagnosis)));
        }
        if (diagnosis.roster().members().stream()
                .anyMatch(member -> recentLoad(diagnosis, member).size() > 1)) {
            pictures.add(new Block.Picture(
                    "Load", "The commands that clients sent to each of the busiest nodes.", () -> load(diagnosis)));
        }
        return pictures;
    }

    private static Figure ring(Diagnosis diagnosis) {
        List<Member> members = diagnosis.roster().members();
        List<Member> coloured = members.stream()
                .sorted(Comparator.comparing(member -> diagnosis.stateOf(member) == Diagnosis.State.UP))
                .limit(Figure.COLOURS)
                .sorted(Comparator.comparingLong(Member::id))
                .toList();
        List<Long> ids = coloured.stream().map(Member::id).toList();
        List<String> legend = new ArrayList<>(coloured.stream()
                .map(member -> member.name() + (diagnosis.stateOf(member) == Diagnosis.State.DOWN ? " (down)" : ""))
                .toList());
        if (members.size() > coloured.size()) {
            legend.add(Words.count(members.size() - coloured.size(), "other"));
        }
        List<Figure.Arc> owners = new ArrayList<>();
        for (Roster.Run run : diagnosis.roster().runs()) {
            int place = ids.indexOf(run.replicas().get(0).member());
            Figure.Arc arc = arc(run.slots(), place < 0 ? ids.size() : place);
            int last = owners.size() - 1;
            boolean continues = last >= 0 && owners.get(last).colour() == arc.colour();
            owners.add(continues ? new Figure.Arc(owners.remove(last).from(), arc.to(), arc.colour()) : arc);
        }
        long up = diagnosis.nodesUp();
        // Three digits twice do not fit the ring's middle.
        boolean wide = members.size() >= 100;
        return new Figure.Ring(
                owners,
                diagnosis.moves().ranges().stream().map(slots -> arc(slots, 0)).toList(),
                legend,
                coloured.size(),
                wide ? Long.toString(up) : up + " of " + members.size(),
                wide ? "of " + members.size() + " nodes up" : "nodes up");
    }

    private static Figure.Arc arc(SlotRange slots, int colour) {
        return new Figure.Arc((double) slots.first() / SlotTable.SLOTS, (slots.last() + 1.0) / SlotTable.SLOTS, colour);
    }

    private static Figure flows(Diagnosis diagnosis) {
        double copies = (double) SlotTable.SLOTS * diagnosis.map().placement().defaultReplicas();
        return new Figure.Flows(diagnosis.moves().flows().entrySet().stream()
                .map(flow -> new Figure.Flow(flow.getKey().from(), flow.getKey().to(), flow.getValue() / copies))
                .sorted(Comparator.comparingDouble(Figure.Flow::share).reversed())
                .toList());
    }

    private static Figure load(Diagnosis diagnosis) {
        List<Member> busiest = diagnosis.roster().members().stream()
                .sorted(Comparator.comparingLong(member -> -recentLoad(diagnosis, member).stream()
                        .mapToLong(Long::longValue)
                        .sum()))
                .limit(Figure.COLOURS)
                .sorted(Comparator.comparingLong(Member::id))
                .toList();
        return new Figure.Curves(
                new Figure.Axis("seconds from now", false, false),
                new Figure.Axis("commands a second", false, false),
                busiest.stream()
                        .map(member -> new Figure.Series(member.name(), points(recentLoad(diagnosis, member))))
                        .toList());
    }

    private static List<Long> recentLoad(Diagnosis diagnosis, Member member) {
        return diagnosis.vitalsOf(member).map(Vitals::recentLoad).orElse(List.of());
    }

    private static List<Figure.Point> points(List<Long> load) {
        return IntStream.range(0, load.size())
                .mapToObj(at -> new Figure.Point(
                        (at + 1.0 - load.size()) * Vitals.SAMPLE_SECONDS,
                        load.get(at).doubleValue()))
                .toList();
    }
}
