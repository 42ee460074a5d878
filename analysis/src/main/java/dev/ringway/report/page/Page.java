package dev.ringway.report.page;

import java.util.List;

/**
 * A report as people read it, on a terminal or in a browser. All its texts are plain text.
 *
 * @param subject what was measured, and how
 * @param answer the result in a sentence
 */
public record Page(String title, String subject, String answer, List<Block> blocks) {}
