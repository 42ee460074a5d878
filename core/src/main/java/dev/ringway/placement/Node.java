package dev.ringway.placement;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;

/**
 * One server. Immutable.
 *
 * @param name what places it: a stable, case-sensitive text of 1 to 1,024 characters, none of them a control character
 * @param address where to reach it; no part of any of Ringway's own placements, so it may change freely
 * @param weight its capacity relative to the others, from 0.000001 to 1,000,000,000; at 0 it owns nothing
 * @param rack the group that it fails with, or empty if it fails alone
 * @param tokens its points on a ring, or none to derive them from its name and weight
 */
public record Node(String name, String address, double weight, String rack, List<Long> tokens) {
    private static final int LONGEST_TEXT = 1024;
    private static final double LEAST_WEIGHT = 1e-6;
    private static final double MOST_WEIGHT = 1e9;

    /** Checks the parts, and throws a {@link PlacementException} that names the first bad one. */
    public Node {
        requirePlainText("name", name);
        requirePlainText("address", address);
        if (!rack.isEmpty()) {
            requirePlainText("rack", rack);
        }
        if (!(weight == 0 || (weight >= LEAST_WEIGHT && weight <= MOST_WEIGHT))) {
            throw new PlacementException(
                    "the weight of " + name + " is " + weight + "; it must be 0, or from 0.000001 to 1000000000");
        }
        weight = Math.abs(weight); // Records tell -0.0 from 0.0.
        tokens = List.copyOf(tokens);
    }

    /** Returns a node of weight 1, in no rack, whose address is its name. */
    public static Node of(String name) {
        return new Node(name, name, 1, "", List.of());
    }

    public Node withAddress(String address) {
        return new Node(name, address, weight, rack, tokens);
    }

    public Node withWeight(double weight) {
        return new Node(name, address, weight, rack, tokens);
    }

    public Node withRack(String rack) {
        return new Node(name, address, weight, rack, tokens);
    }

    /** Fixes its points on a ring. Its weight then only says what share would be fair. */
    public Node withTokens(long... tokens) {
        return new Node(
                name, address, weight, rack, Arrays.stream(tokens).boxed().toList());
    }

    /** Returns whether it may own keys. */
    public boolean isActive() {
        return weight > 0;
    }

    /** Returns its weight as people write it: {@code 2}, not {@code 2.0}. */
    public String weightText() {
        return weight == (long) weight
                ? Long.toString((long) weight)
                : BigDecimal.valueOf(weight).stripTrailingZeros().toPlainString();
    }

    @Override
    public String toString() {
        return name;
    }

    // These texts reach terminals, logs and tab-separated output, and names must have one UTF-8 form.
    private static void requirePlainText(String what, String text) {
        if (text.isBlank()) {
            throw new PlacementException("a node's " + what + " is empty");
        }
        if (text.length() > LONGEST_TEXT) {
            throw new PlacementException("a node's " + what + " is longer than " + LONGEST_TEXT + " characters");
        }
        for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
            int character = text.codePointAt(i);
            if (Character.isISOControl(character) || Character.getType(character) == Character.SURROGATE) {
                throw new PlacementException(
                        String.format("a node's %s holds the unprintable character U+%04X", what, character));
            }
        }
    }
}
