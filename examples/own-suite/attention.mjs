export * from 'promptfoo-attention';
