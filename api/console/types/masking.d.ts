// What an agent's state says of its masking and its replay.

interface Agent { show_entries: boolean; recording: 'on' | 'off' | 'paused' }
