# Paste this at https://api.slack.com/apps: Create New App, From a manifest.
display_information:
  name: Thesis
  description: Checks your investment theses against each new filing, with citations.
  background_color: "#1f2d3d"
features:
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  bot_user:
    display_name: Thesis
    always_online: true
  shortcuts:
    - name: Add as a thesis note
      type: message
      callback_id: note
      description: Attach this message to a claim or trigger, as the desk's own evidence
  slash_commands:
    - command: /thesis
      description: Check, write and follow investment theses
      usage_hint: check aapl | figure nvda gross margin | new | list | help
      should_escape: true
oauth_config:
  scopes:
    bot:
      - commands # /thesis, and the message shortcut
      - chat:write # cards and replies
      - files:read # uploaded filings
      - files:write # charts and exports
      - channels:history # mentions, uploads, and finding a card again after a crash
      - groups:history # the same in private channels
      - im:history # the same in direct messages
      - channels:read # whether a channel is private, and who is in it
      - groups:read # the same for private channels
      - users:read # who is a guest, and who is from a sister workspace
      - app_mentions:read # the mention that invites Thesis to a channel
settings:
  event_subscriptions:
    bot_events:
      - app_home_opened
      - app_mention
      - message.channels
      - message.groups
      - message.im
      - member_joined_channel
      - member_left_channel
      - channel_unarchive
      - group_unarchive
  interactivity:
    is_enabled: true
  socket_mode_enabled: true
  org_deploy_enabled: false
  token_rotation_enabled: false
