<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE fcpxml>
<fcpxml version="1.8">
  <resources>
    {% for media in edit.media %}
    {% set source = media.source %}
    {% set width, height = source.size if source.has_video else edit.size %}
    <format id="f{{ media.number }}" frameDuration="{{ seconds(1, media.timebase) }}" width="{{ width }}" height="{{ height }}"/>
    <asset id="a{{ media.number }}" name="{{ source.path.name }}" src="{{ media.url }}"
           start="{{ seconds(media.first, media.timebase) }}" duration="{{ seconds(media.frames, media.timebase) }}"
           {% if source.has_video %}
           hasVideo="1" format="f{{ media.number }}"
           {% endif %}
           {% if source.has_audio %}
           hasAudio="1" audioSources="{{ source.tracks | length }}" audioChannels="{{ media.channels }}" audioRate="{{ source.track().rate }}"
           {% endif %}
    />
    {% endfor %}
  </resources>
  <library>
    <event name="storyreel">
      <project name="{{ named(edit.title) }}">
        <sequence format="f1" duration="{{ seconds(edit.frames, edit.timebase) }}" tcStart="0s" tcFormat="{{ 'DF' if edit.timebase.drop_frame else 'NDF' }}" audioLayout="stereo" audioRate="48k">
          <spine>
            {% for cut in edit.cuts %}
            <asset-clip ref="a{{ cut.media.number }}" name="{{ named(cut.name) }}"
                        offset="{{ seconds(cut.record_in, edit.timebase) }}" duration="{{ seconds(cut.record_out - cut.record_in, edit.timebase) }}"
                        start="{{ seconds(cut.media.first + cut.source_in, cut.media.timebase) }}" tcFormat="{{ 'DF' if cut.media.timebase.drop_frame else 'NDF' }}">
              {% for marker in cut.markers %}
              <marker start="{{ seconds(cut.media.first + marker.source_frame, cut.media.timebase) }}" duration="{{ seconds(1, cut.media.timebase) }}" value="{{ marker.name }}"/>
              {% endfor %}
            </asset-clip>
            {% endfor %}
          </spine>
        </sequence>
      </project>
    </event>
  </library>
</fcpxml>
