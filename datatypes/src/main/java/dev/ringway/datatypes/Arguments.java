package dev.ringway.datatypes;

/** A command as the client sent it. Argument 0 is its name. Text is one character a byte. */
public interface Arguments {
    int count();

    /** Returns a copy of an argument. */
    byte[] bytes(int argument);

    /** Returns an argument as a stored string. */
    byte[] stored(int argument);

    String text(int argument);

    /** Returns whether there is such an argument and it is {@code word} in any case. The word is in lower case. */
    boolean is(int argument, String word);
}
