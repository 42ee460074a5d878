@import dev.ringway.report.html.Drawing
@import dev.ringway.report.page.Block
@param Block.Picture picture
!{Drawing drawing = Drawing.of(picture.figure().get());}
<figure>
  <h2>${picture.heading()}</h2>
  <svg class="drawing" viewBox="0 0 ${drawing.width()} ${drawing.height()}" role="img" aria-label="${picture.heading()}">
  @for(Drawing.Shape shape : drawing.shapes())
    <path class="${shape.style()}" d="${shape.path()}"><title>${shape.tip()}</title></path>
  @endfor
  @for(Drawing.Label label : drawing.labels())
    <text class="${label.style()}" x="${label.x()}" y="${label.y()}" textLength="${label.width()}" lengthAdjust="spacingAndGlyphs">${label.text()}<title>${label.whole()}</title></text>
  @endfor
  </svg>
  <ul class="legend">
  @for(Drawing.Key key : drawing.legend())
    <li>
      <svg viewBox="0 0 28 12" aria-hidden="true">
      @for(Drawing.Shape shape : key.sample())
        <path class="${shape.style()}" d="${shape.path()}"></path>
      @endfor
      </svg>
      <bdi>${key.text()}</bdi>
    </li>
  @endfor
  </ul>
  <figcaption class="muted">${picture.caption()}</figcaption>
</figure>
