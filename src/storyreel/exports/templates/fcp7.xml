{% macro rate(timebase) -%}
<rate><timebase>{{ timebase.nominal }}</timebase><ntsc>{{ 'TRUE' if timebase.rate.denominator == 1001 else 'FALSE' }}</ntsc></rate>
{%- endmacro %}
{% macro timecode(timebase, frame) -%}
<timecode>{{ rate(timebase) }}<string>{{ timebase.timecode(frame) }}</string><frame>{{ frame }}</frame><displayformat>{{ 'DF' if timebase.drop_frame else 'NDF' }}</displayformat></timecode>
{%- endmacro %}
{% macro picture(timebase, size) -%}
<samplecharacteristics>{{ rate(timebase) }}<width>{{ size[0] }}</width><height>{{ size[1] }}</height><pixelaspectratio>square</pixelaspectratio></samplecharacteristics>
{%- endmacro %}
{% macro items(track) %}
        <track>
          {% for row in tracks[track] %}
          {% set cut = edit.cuts[row] %}
          {% set media = cut.media %}
          <clipitem id="clip-{{ row + 1 }}-{{ track }}">
            <name>{{ cut.name }}</name>
            <enabled>TRUE</enabled>
            <duration>{{ media.frames }}</duration>
            {{ rate(media.timebase) }}
            <start>{{ cut.record_in }}</start>
            <end>{{ cut.record_out }}</end>
            <in>{{ cut.source_in }}</in>
            <out>{{ cut.source_out }}</out>
            {% if media.number in described %}
            <file id="file-{{ media.number }}"/>
            {% else %}
            {% set _ = described.add(media.number) %}
            <file id="file-{{ media.number }}">
              <name>{{ media.source.path.name }}</name>
              <pathurl>{{ media.url.replace('file:///', 'file://localhost/', 1) }}</pathurl>
              {{ rate(media.timebase) }}
              <duration>{{ media.frames }}</duration>
              {{ timecode(media.timebase, media.first) }}
              <media>
                {% if media.source.has_video %}
                <video>{{ picture(media.timebase, media.source.size) }}</video>
                {% endif %}
                {% if media.source.has_audio %}
                <audio><samplecharacteristics><depth>16</depth><samplerate>{{ media.source.track().rate }}</samplerate></samplecharacteristics><channelcount>{{ media.channels }}</channelcount></audio>
                {% endif %}
              </media>
            </file>
            {% endif %}
            {% if track %}
            <sourcetrack><mediatype>audio</mediatype><trackindex>{{ track }}</trackindex></sourcetrack>
            {% endif %}
            {% for marker in cut.markers if track == filled[row][0] %}
            <marker><name>{{ marker.name }}</name><comment></comment><in>{{ marker.source_frame }}</in><out>-1</out></marker>
            {% endfor %}
            {% for other in filled[row] %}
            <link><linkclipref>clip-{{ row + 1 }}-{{ other }}</linkclipref><mediatype>{{ 'audio' if other else 'video' }}</mediatype><trackindex>{{ other or 1 }}</trackindex><clipindex>{{ tracks[other].index(row) + 1 }}</clipindex></link>
            {% endfor %}
          </clipitem>
          {% endfor %}
        </track>
{%- endmacro %}
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE xmeml>
<xmeml version="4">
  <sequence id="sequence-1">
    <name>{{ edit.title }}</name>
    <duration>{{ edit.frames }}</duration>
    {{ rate(edit.timebase) }}
    {{ timecode(edit.timebase, 0) }}
    <media>
      <video>
        <format>{{ picture(edit.timebase, edit.size) }}</format>
{{ items(0) }}
      </video>
      <audio>
        {% for track in (1, 2) if tracks[track] %}
{{ items(track) }}
        {% endfor %}
      </audio>
    </media>
  </sequence>
</xmeml>
