@import dev.ringway.report.page.Block
@import dev.ringway.report.page.Page
@param Page page
@param String nonce
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:${nonce.isEmpty() ? "" : "; connect-src 'self'; script-src 'nonce-" + nonce + "'"}">
<link rel="icon" href="data:,">
<title>${page.title()} · Ringway</title>
@template.style()
</head>
<body>
@if(!nonce.isEmpty())
<p id="stale" role="alert" hidden></p>
@endif
<header>
  <p class="kicker">Ringway · ${page.title()}</p>
  <h1>${page.answer()}</h1>
  <p class="muted">${page.subject()}</p>
</header>
<main>
@for(Block block : page.blocks())
  @if(block instanceof Block.Facts facts)
    <dl class="facts">
    @for(Block.Fact fact : facts.facts())
      <div><dt>${fact.label()}</dt><dd class="value">${fact.value()}</dd><dd class="muted">${fact.remark()}</dd></div>
    @endfor
    </dl>
  @elseif(block instanceof Block.Picture picture)
    @template.picture(picture)
  @elseif(block instanceof Block.Table table && !table.rows().isEmpty())
    @template.table(table)
  @elseif(block instanceof Block.Notes notes && !notes.sentences().isEmpty())
    <section>
      <h2>${notes.heading()}</h2>
      <ul>
      @for(String sentence : notes.sentences())
        <li>${sentence}</li>
      @endfor
      </ul>
    </section>
  @endif
@endfor
</main>
@if(!nonce.isEmpty())
@template.live(nonce)
@endif
</body>
</html>
